package io.sparkcosmos.benchmark.rival;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.HttpURLConnection;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.GenericInternalRow;
import org.apache.spark.sql.catalyst.util.GenericArrayData;
import org.apache.spark.sql.types.ArrayType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.unsafe.types.UTF8String;
import org.jspecify.annotations.Nullable;

/** One partition's documents, streamed from the socket into rows. */
final class FloorRows implements Iterator<InternalRow> {
  private interface Reader {
    Object read(JsonParser parser) throws IOException;
  }

  /** Up to here a projection saves more than it costs. */
  private static final int FEW_COLUMNS = 5;

  /** As large as the product's pages grow. */
  private static final String PAGE_SIZE = "10000";

  private final BareHttp http;
  private final String range;
  private final Reader reader;
  private final ByteArrayOutputStream query = new ByteArrayOutputStream();
  private @Nullable String continuation = "";
  private @Nullable JsonParser page;

  FloorRows(Place place, String range, StructType schema) {
    this.http = new BareHttp(place);
    this.range = range;
    this.reader = reader(schema);
    String selected =
        schema.size() > FEW_COLUMNS ? "*" : "c." + String.join(", c.", schema.fieldNames());
    query.writeBytes(
        ("{\"query\":\"SELECT " + selected + " FROM c\"}").getBytes(StandardCharsets.UTF_8));
  }

  @Override
  public boolean hasNext() {
    try {
      while (page == null || page.nextToken() != JsonToken.START_OBJECT) {
        if (page != null) {
          page.close();
          page = null;
        }
        if (continuation == null) {
          return false;
        }
        page = fetch(continuation);
      }
      return true;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private JsonParser fetch(String from) throws IOException {
    HttpURLConnection reply =
        http.post(
            Map.of(
                "Content-Type",
                "application/query+json",
                "x-ms-documentdb-isquery",
                "true",
                "x-ms-max-item-count",
                PAGE_SIZE,
                "x-ms-continuation",
                from,
                BareHttp.RANGE_ID,
                range),
            query);
    JsonParser parser = BareHttp.JSON.createParser(reply.getInputStream());
    continuation = reply.getHeaderField("x-ms-continuation");
    while (Objects.requireNonNull(parser.nextToken()) != JsonToken.START_ARRAY) {
      // The documents are the page's only array.
    }
    return parser;
  }

  @Override
  public InternalRow next() {
    try {
      return (InternalRow) reader.read(Objects.requireNonNull(page));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static Reader reader(DataType type) {
    if (type instanceof StructType struct) {
      return structReader(struct);
    } else if (type instanceof ArrayType array) {
      Reader element = reader(array.elementType());
      return parser -> {
        List<Object> values = new ArrayList<>();
        while (parser.nextToken() != JsonToken.END_ARRAY) {
          values.add(element.read(parser));
        }
        return new GenericArrayData(values.toArray());
      };
    }
    return switch (type.typeName()) {
      case "string" -> parser -> UTF8String.fromString(parser.getText());
      case "integer" -> JsonParser::getIntValue;
      case "long" -> JsonParser::getLongValue;
      case "double" -> JsonParser::getDoubleValue;
      case "boolean" -> JsonParser::getBooleanValue;
      default -> throw new IllegalArgumentException(type.sql());
    };
  }

  private static Reader structReader(StructType struct) {
    Map<String, Integer> ordinals = new HashMap<>();
    Reader[] fields = new Reader[struct.size()];
    for (int i = 0; i < fields.length; i++) {
      ordinals.put(struct.fields()[i].name(), i);
      fields[i] = reader(struct.fields()[i].dataType());
    }
    return parser -> {
      Object[] values = new Object[fields.length];
      for (String name = parser.nextFieldName(); name != null; name = parser.nextFieldName()) {
        Integer ordinal = ordinals.get(name);
        if (parser.nextToken() != JsonToken.VALUE_NULL && ordinal != null) {
          values[ordinal] = fields[ordinal].read(parser);
        } else {
          parser.skipChildren();
        }
      }
      return new GenericInternalRow(values);
    };
  }
}
