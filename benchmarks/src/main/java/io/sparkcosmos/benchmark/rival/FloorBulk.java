package io.sparkcosmos.benchmark.rival;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.io.SerializedString;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.HttpURLConnection;
import java.util.Arrays;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.TreeMap;
import org.apache.commons.codec.digest.MurmurHash3;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.SpecializedGetters;
import org.apache.spark.sql.catalyst.util.ArrayData;
import org.apache.spark.sql.types.ArrayType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.unsafe.types.UTF8String;
import org.jspecify.annotations.Nullable;

/** Streams rows into one request body for each partition, and sends it when it is full. */
final class FloorBulk extends RowSink {
  private static final int OPERATIONS_PER_REQUEST = 100;
  private static final byte STRING_MARK = 0x08;

  private interface Writer {
    void write(SpecializedGetters row, int ordinal, JsonGenerator out) throws IOException;
  }

  private final BareHttp http;
  private final NavigableMap<Long, Body> bodies = new TreeMap<>();
  private final Fields fields;
  private final int keyOrdinal;

  FloorBulk(Place place, StructType schema) {
    http = new BareHttp(place);
    http.ranges().forEach((min, id) -> bodies.put(min, new Body(id)));
    fields = new Fields(schema);
    keyOrdinal = schema.fieldIndex(Place.KEY_COLUMN);
  }

  @Override
  public void write(InternalRow row) throws IOException {
    UTF8String key = row.getUTF8String(keyOrdinal);
    byte[] marked = new byte[key.numBytes() + 2];
    marked[0] = STRING_MARK;
    System.arraycopy(key.getBytes(), 0, marked, 1, key.numBytes());
    marked[marked.length - 1] = (byte) 0xFF;
    long hash = MurmurHash3.hash128x64(marked)[1] & (-1L >>> 2);
    Objects.requireNonNull(bodies.floorEntry(hash)).getValue().add(row, key);
  }

  @Override
  void finish() throws IOException {
    for (Body body : bodies.values()) {
      body.send();
    }
  }

  private final class Body {
    private final String range;
    private final ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    private @Nullable JsonGenerator out;
    private int operations;

    Body(String range) {
      this.range = range;
    }

    void add(InternalRow row, UTF8String key) throws IOException {
      if (out == null) {
        out = BareHttp.JSON.createGenerator(bytes);
        out.writeStartArray();
      }
      out.writeStartObject();
      out.writeStringField("operationType", "Upsert");
      out.writeStringField("partitionKey", "[\"" + key + "\"]");
      out.writeFieldName("resourceBody");
      fields.write(row, out);
      out.writeEndObject();
      if (++operations == OPERATIONS_PER_REQUEST) {
        send();
      }
    }

    void send() throws IOException {
      if (out == null) {
        return;
      }
      out.close();
      HttpURLConnection reply =
          http.post(
              Map.of(
                  "Content-Type",
                  "application/json",
                  "x-ms-cosmos-is-batch-request",
                  "true",
                  "x-ms-cosmos-batch-atomic",
                  "false",
                  "x-ms-cosmos-batch-continue-on-error",
                  "true",
                  "Prefer",
                  "return=minimal",
                  BareHttp.RANGE_ID,
                  range),
              bytes);
      try (InputStream results = reply.getInputStream()) {
        results.transferTo(OutputStream.nullOutputStream());
      }
      if (reply.getResponseCode() != HttpURLConnection.HTTP_OK) {
        throw new IOException("Some operation failed: status " + reply.getResponseCode());
      }
      bytes.reset();
      out = null;
      operations = 0;
    }
  }

  private static final class Fields {
    private final SerializedString[] names;
    private final Writer[] writers;

    Fields(StructType struct) {
      names =
          Arrays.stream(struct.fieldNames())
              .map(SerializedString::new)
              .toArray(SerializedString[]::new);
      writers =
          Arrays.stream(struct.fields())
              .map(field -> writer(field.dataType()))
              .toArray(Writer[]::new);
    }

    void write(InternalRow row, JsonGenerator out) throws IOException {
      out.writeStartObject();
      for (int i = 0; i < names.length; i++) {
        out.writeFieldName(names[i]);
        writers[i].write(row, i, out);
      }
      out.writeEndObject();
    }
  }

  private static Writer writer(DataType type) {
    if (type instanceof StructType struct) {
      Fields nested = new Fields(struct);
      int size = struct.size();
      return (row, i, out) -> nested.write(row.getStruct(i, size), out);
    } else if (type instanceof ArrayType array) {
      Writer element = writer(array.elementType());
      return (row, i, out) -> {
        ArrayData values = row.getArray(i);
        out.writeStartArray();
        for (int at = 0; at < values.numElements(); at++) {
          element.write(values, at, out);
        }
        out.writeEndArray();
      };
    }
    return switch (type.typeName()) {
      case "string" ->
          (row, i, out) -> {
            byte[] text = row.getUTF8String(i).getBytes();
            out.writeUTF8String(text, 0, text.length);
          };
      case "integer" -> (row, i, out) -> out.writeNumber(row.getInt(i));
      case "long" -> (row, i, out) -> out.writeNumber(row.getLong(i));
      case "double" -> (row, i, out) -> out.writeNumber(row.getDouble(i));
      case "boolean" -> (row, i, out) -> out.writeBoolean(row.getBoolean(i));
      default -> throw new IllegalArgumentException(type.sql());
    };
  }
}
