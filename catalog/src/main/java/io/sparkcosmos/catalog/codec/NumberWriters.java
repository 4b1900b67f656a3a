package io.sparkcosmos.catalog.codec;

import com.fasterxml.jackson.core.JsonGenerator;
import io.sparkcosmos.core.json.Numbers;
import java.io.IOException;
import java.math.BigDecimal;
import org.apache.spark.sql.types.DecimalType;

/** Writes the numbers that come back unchanged, and refuses the others. */
final class NumberWriters {
  private NumberWriters() {}

  static ValueWriter bigint(Place place) {
    return (row, ordinal, out) -> write(place, row.getLong(ordinal), out);
  }

  static ValueWriter decimal(Place place, DecimalType type) {
    return (row, ordinal, out) ->
        write(
            place, row.getDecimal(ordinal, type.precision(), type.scale()).toJavaBigDecimal(), out);
  }

  static void write(Place place, long value, JsonGenerator out) throws IOException {
    if (!Numbers.isSafe(value)) {
      throw rounded(place.sql(), Long.toString(value));
    }
    out.writeNumber(value);
  }

  static void write(Place place, BigDecimal value, JsonGenerator out) throws IOException {
    if (!Numbers.survives(value)) {
      throw rounded(place.sql(), value.toPlainString());
    }
    out.writeNumber(Numbers.text(value));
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
