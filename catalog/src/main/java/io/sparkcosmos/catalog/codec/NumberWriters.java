package io.sparkcosmos.catalog.codec;

import java.math.BigDecimal;
import org.apache.spark.sql.types.DecimalType;

/** Writes the numbers that come back unchanged, and refuses the others. */
final class NumberWriters {
  private NumberWriters() {}

  static ValueWriter bigint(Place place) {
    return (row, ordinal, out) -> {
      long value = row.getLong(ordinal);
      if (!Numbers.isSafe(value)) {
        throw rounded(place.sql(), Long.toString(value));
      }
      out.writeNumber(value);
    };
  }

  static ValueWriter decimal(Place place, DecimalType type) {
    return (row, ordinal, out) -> {
      BigDecimal value = row.getDecimal(ordinal, type.precision(), type.scale()).toJavaBigDecimal();
      if (!Numbers.survives(value)) {
        throw rounded(place.sql(), value.toPlainString());
      }
      out.writeNumber(Numbers.text(value));
    };
  }

  static Refusal rounded(String path, String number) {
    return new Refusal(
        path
            + " is "
            + JsonText.brief(number)
            + ", which could come back rounded, as Cosmos DB holds numbers as doubles. Store it as"
            + " a STRING to keep every digit, or as a DOUBLE to accept the rounding.");
  }
}
