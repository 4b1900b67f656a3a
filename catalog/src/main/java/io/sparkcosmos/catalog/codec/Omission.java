package io.sparkcosmos.catalog.codec;

import io.sparkcosmos.core.option.ValueOptions.Inclusion;
import org.apache.spark.sql.catalyst.expressions.SpecializedGetters;
import org.apache.spark.sql.types.ArrayType;
import org.apache.spark.sql.types.BinaryType;
import org.apache.spark.sql.types.BooleanType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.Decimal;
import org.apache.spark.sql.types.DecimalType;
import org.apache.spark.sql.types.MapType;
import org.apache.spark.sql.types.NumericType;

/** Which values, other than NULL, {@code inclusionMode} leaves out. */
@FunctionalInterface
interface Omission {
  Omission NONE = (row, ordinal) -> false;

  boolean omits(SpecializedGetters row, int ordinal);

  static Omission of(Inclusion mode, DataType type) {
    if (mode == Inclusion.ALWAYS || mode == Inclusion.NON_NULL) {
      return NONE;
    } else if (Place.isText(type)) {
      return (row, i) -> row.getUTF8String(i).numBytes() == 0;
    } else if (type instanceof BinaryType) {
      return (row, i) -> row.getBinary(i).length == 0;
    } else if (type instanceof ArrayType) {
      return (row, i) -> row.getArray(i).numElements() == 0;
    } else if (type instanceof MapType) {
      return (row, i) -> row.getMap(i).numElements() == 0;
    } else if (mode == Inclusion.NON_EMPTY) {
      return NONE;
    } else if (type instanceof BooleanType) {
      return (row, i) -> !row.getBoolean(i);
    } else if (type instanceof DecimalType) {
      return (row, i) -> ((Decimal) row.get(i, type)).isZero();
    } else if (type instanceof NumericType) {
      return (row, i) -> ((Number) row.get(i, type)).doubleValue() == 0;
    }
    return NONE;
  }
}
