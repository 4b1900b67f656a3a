package io.sparkcosmos.catalog.codec;

import com.fasterxml.jackson.databind.JsonNode;
import io.sparkcosmos.core.json.Numbers;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Map;
import org.apache.spark.sql.types.DecimalType;
import org.apache.spark.types.variant.Variant;
import org.apache.spark.types.variant.VariantBuilder;
import org.apache.spark.unsafe.types.VariantVal;
import org.jspecify.annotations.Nullable;

/** Reads any JSON value as a VARIANT. */
final class VariantReader implements ValueReader {
  @Override
  public boolean readsNull() {
    return true;
  }

  @Override
  public @Nullable Object read(JsonNode node) {
    VariantBuilder builder = new VariantBuilder(false);
    if (!append(node, builder)) {
      return null;
    }
    Variant variant = builder.result();
    return new VariantVal(variant.getValue(), variant.getMetadata());
  }

  /** Returns false for a number that no VARIANT holds exactly. */
  private static boolean append(JsonNode node, VariantBuilder out) {
    int start = out.getWritePos();
    boolean fits = true;
    if (node.isObject()) {
      ArrayList<VariantBuilder.FieldEntry> fields = new ArrayList<>(node.size());
      for (Map.Entry<String, JsonNode> field : node.properties()) {
        String name = field.getKey();
        fields.add(
            new VariantBuilder.FieldEntry(name, out.addKey(name), out.getWritePos() - start));
        fits &= append(field.getValue(), out);
      }
      out.finishWritingObject(start, fields);
    } else if (node.isArray()) {
      ArrayList<Integer> offsets = new ArrayList<>(node.size());
      for (JsonNode element : node) {
        offsets.add(out.getWritePos() - start);
        fits &= append(element, out);
      }
      out.finishWritingArray(start, offsets);
    } else if (node.isTextual()) {
      out.appendString(node.textValue());
    } else if (node.isBoolean()) {
      out.appendBoolean(node.booleanValue());
    } else if (node.isNull()) {
      out.appendNull();
    } else {
      fits = appendNumber(node, out);
    }
    return fits;
  }

  /** The type follows the value, as the service may spell 5 as 5.0. */
  private static boolean appendNumber(JsonNode node, VariantBuilder out) {
    double nearest = node.doubleValue();
    boolean isWhole = nearest == Math.rint(nearest) && Math.abs(nearest) <= Numbers.MAX_SAFE;
    if (node.isInt() || node.isLong() || (node.isDouble() && isWhole)) {
      out.appendLong(node.longValue());
    } else if (node.isBigInteger()
        && node.decimalValue().precision() <= DecimalType.MAX_PRECISION()) {
      out.appendDecimal(new BigDecimal(node.bigIntegerValue()));
    } else {
      out.appendDouble(nearest);
      return Numbers.isFinite(node) && Numbers.fitsDouble(node);
    }
    return true;
  }
}
