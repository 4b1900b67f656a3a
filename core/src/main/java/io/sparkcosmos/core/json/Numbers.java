package io.sparkcosmos.core.json;

import com.fasterxml.jackson.core.io.NumberOutput;
import com.fasterxml.jackson.databind.JsonNode;
import java.math.BigDecimal;
import org.jspecify.annotations.Nullable;

/** JSON numbers, which the service holds as doubles. A double means its shortest decimal form. */
public final class Numbers {
  /** Up to here, every integer is a double. */
  public static final long MAX_SAFE = 1L << 53;

  /** Every decimal of this many digits is the shortest form of its nearest double. */
  public static final int SAFE_DIGITS = 15;

  private Numbers() {}

  public static boolean isSafe(long value) {
    return value >= -MAX_SAFE && value <= MAX_SAFE;
  }

  /** Before Java 19, {@code Double.toString} is not always the shortest form. */
  public static BigDecimal shortest(double value) {
    return new BigDecimal(NumberOutput.toString(value, true));
  }

  public static boolean isFinite(JsonNode node) {
    return node.isNumber() && Double.isFinite(node.doubleValue());
  }

  /** The value of a finite number. */
  public static BigDecimal value(JsonNode number) {
    return number.isDouble() ? shortest(number.doubleValue()) : number.decimalValue();
  }

  /** Whether the number is the same after being stored as a double. */
  public static boolean survives(BigDecimal value) {
    if (value.precision() <= SAFE_DIGITS && value.scale() > -200 && value.scale() < 200) {
      return true;
    }
    double nearest = value.doubleValue();
    return Double.isFinite(nearest) && shortest(nearest).compareTo(value) == 0;
  }

  /** Whether a DOUBLE column takes this value. */
  public static boolean fitsDouble(JsonNode node) {
    if (node.isTextual()) {
      return nonFinite(node.textValue()) != null;
    }
    if (node.isDouble() || node.isInt() || (node.isLong() && isSafe(node.longValue()))) {
      return true;
    }
    return isFinite(node)
        && (survives(node.decimalValue())
            || new BigDecimal(node.doubleValue()).compareTo(node.decimalValue()) == 0);
  }

  /** The values that JSON has no number for are stored as text. */
  public static @Nullable Double nonFinite(String text) {
    return switch (text) {
      case "NaN" -> Double.NaN;
      case "Infinity" -> Double.POSITIVE_INFINITY;
      case "-Infinity" -> Double.NEGATIVE_INFINITY;
      default -> null;
    };
  }

  /** The one text of a value, however it was spelt: 5, 0.25, 1E-7, 1E+21. */
  public static String text(BigDecimal value) {
    BigDecimal bare = value.stripTrailingZeros();
    boolean isRound = bare.scale() < 0 && (long) bare.precision() - bare.scale() <= 21;
    return isRound ? bare.toPlainString() : bare.toString();
  }
}
