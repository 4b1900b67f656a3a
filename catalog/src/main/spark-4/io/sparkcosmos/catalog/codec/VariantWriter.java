package io.sparkcosmos.catalog.codec;

import com.fasterxml.jackson.core.JsonGenerator;
import java.io.IOException;
import java.util.HashMap;
import java.util.Map;
import java.util.UUID;
import org.apache.spark.sql.catalyst.expressions.GenericInternalRow;
import org.apache.spark.sql.catalyst.expressions.SpecializedGetters;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.types.variant.Variant;
import org.apache.spark.unsafe.types.VariantVal;

/** Writes a VARIANT as JSON, each value as a column of its type would be. */
final class VariantWriter implements ValueWriter {
  private final ValueWriters writers;
  private final Place place;
  private final Map<DataType, ValueWriter> dates = new HashMap<>();

  VariantWriter(ValueWriters writers, Place place) {
    this.writers = writers;
    this.place = place;
  }

  @Override
  public void write(SpecializedGetters row, int ordinal, JsonGenerator out) throws IOException {
    VariantVal value = row.getVariant(ordinal);
    write(new Variant(value.getValue(), value.getMetadata()), out);
  }

  private void write(Variant value, JsonGenerator out) throws IOException {
    switch (value.getType()) {
      case OBJECT -> writeObject(value, out);
      case ARRAY -> writeArray(value, out);
      case NULL -> out.writeNull();
      case BOOLEAN -> out.writeBoolean(value.getBoolean());
      case STRING -> out.writeString(value.getString());
      case LONG -> NumberWriters.write(place, value.getLong(), out);
      case DECIMAL -> NumberWriters.write(place, value.getDecimal(), out);
      case DOUBLE -> out.writeNumber(value.getDouble());
      case FLOAT -> out.writeNumber(value.getFloat());
      case BINARY -> out.writeBinary(value.getBinary());
      case UUID -> out.writeString(value.getUuid().toString());
      case DATE -> writeDate(DataTypes.DateType, (int) value.getLong(), out);
      case TIMESTAMP -> writeDate(DataTypes.TimestampType, value.getLong(), out);
      case TIMESTAMP_NTZ -> writeDate(DataTypes.TimestampNTZType, value.getLong(), out);
      // A later Spark may know more types.
      default -> throw new Refusal(place + " holds a " + value.getType() + ". Cast it to STRING.");
    }
  }

  private void writeObject(Variant object, JsonGenerator out) throws IOException {
    out.writeStartObject();
    for (int i = 0; i < object.objectSize(); i++) {
      Variant.ObjectField field = object.getFieldAtIndex(i);
      out.writeFieldName(field.key);
      write(field.value, out);
    }
    out.writeEndObject();
  }

  private void writeArray(Variant array, JsonGenerator out) throws IOException {
    out.writeStartArray();
    for (int i = 0; i < array.arraySize(); i++) {
      write(array.getElementAtIndex(i), out);
    }
    out.writeEndArray();
  }

  private void writeDate(DataType type, Object value, JsonGenerator out) throws IOException {
    dates
        .computeIfAbsent(type, unused -> new DateCodec(writers.options(), place.as(type)))
        .write(new GenericInternalRow(new Object[] {value}), 0, out);
  }
}
