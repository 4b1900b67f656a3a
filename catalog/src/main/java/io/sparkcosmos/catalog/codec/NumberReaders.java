package io.sparkcosmos.catalog.codec;

import com.fasterxml.jackson.databind.JsonNode;
import io.sparkcosmos.core.json.Numbers;
import java.math.BigDecimal;
import java.util.function.LongFunction;
import org.apache.spark.sql.types.Decimal;
import org.apache.spark.sql.types.DecimalType;
import org.jspecify.annotations.Nullable;

/** Reads JSON numbers into numeric columns. Only FLOAT may round. */
final class NumberReaders {
  private static final double SAFE_UNSCALED = 1e15;

  private NumberReaders() {}

  static ValueReader integral(long min, long max, LongFunction<Object> box) {
    return node -> {
      if (node.isInt() || node.isLong()) {
        long value = node.longValue();
        return value >= min && value <= max ? box.apply(value) : null;
      }
      Long value = whole(node);
      return value != null && value >= min && value <= max ? box.apply(value) : null;
    };
  }

  /** The value, if it is a number that BIGINT holds, such as 5.0. */
  static @Nullable Long whole(JsonNode node) {
    if (node.isDouble() && node.doubleValue() == -0x1p63) {
      return Long.MIN_VALUE; // Its shortest form would be just out of range.
    }
    try {
      return Numbers.isFinite(node) ? Numbers.value(node).longValueExact() : null;
    } catch (ArithmeticException e) {
      return null;
    }
  }

  static @Nullable Object readDouble(JsonNode node) {
    if (node.isTextual()) {
      return Numbers.nonFinite(node.textValue());
    }
    return Numbers.fitsDouble(node) ? node.doubleValue() : null;
  }

  static @Nullable Object readFloat(JsonNode node) {
    if (node.isTextual()) {
      Double value = Numbers.nonFinite(node.textValue());
      return value == null ? null : value.floatValue();
    }
    if (!Numbers.isFinite(node)) {
      return null;
    }
    double wide = node.doubleValue();
    // Halfway between two floats, only the decimal digits say which was written (7.038531E-26).
    boolean isHalfway = (Double.doubleToRawLongBits(wide) & 0x1FFF_FFFF) == 0x1000_0000;
    float value = isHalfway ? Float.parseFloat(Numbers.value(node).toString()) : (float) wide;
    return Float.isFinite(value) ? value : null;
  }

  static ValueReader decimal(DecimalType type) {
    int precision = type.precision();
    int scale = type.scale();
    double factor = Math.pow(10, scale);
    boolean factorIsExact = scale >= 0 && scale <= 22;
    double limit = factorIsExact ? Math.min(SAFE_UNSCALED, Math.pow(10, precision)) : 0;
    return node -> {
      if (!Numbers.isFinite(node)) {
        return null;
      }
      // Division rounds correctly, so this finds any decimal of up to 15 digits without text.
      double unscaled = Math.rint(node.doubleValue() * factor);
      if (Math.abs(unscaled) < limit && unscaled / factor == node.doubleValue()) {
        return Decimal.createUnsafe((long) unscaled, precision, scale);
      }
      BigDecimal value = Numbers.value(node).stripTrailingZeros();
      boolean fits = value.scale() <= scale && value.setScale(scale).precision() <= precision;
      return fits ? Decimal.apply(value, precision, scale) : null;
    };
  }
}
