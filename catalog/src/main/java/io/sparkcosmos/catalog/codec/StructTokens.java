package io.sparkcosmos.catalog.codec;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import io.sparkcosmos.writer.MarkerPlan;
import java.io.IOException;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import org.apache.spark.unsafe.types.UTF8String;
import org.jspecify.annotations.Nullable;

/**
 * Fills a row or struct from an object's tokens, given that each slot has a property of its own.
 */
final class StructTokens {
  private static final int UNREAD = -1;
  private static final int OTHER_CASE = -2;
  private static final int REMEMBERED_POSITIONS = 128;
  private static final UTF8String MARKER_PREFIX = UTF8String.fromString(MarkerPlan.ID_PREFIX);

  private final Slot[] slots;
  private final Map<String, Integer> ordinals = new HashMap<>();
  private final Predicate<String> isOtherCase;
  private final boolean isRoot;
  private final int[] required;
  private final boolean[] seen;

  // Documents mostly list their properties in one order, so the last one's predicts the next's.
  private final @Nullable String[] nameAt = new String[REMEMBERED_POSITIONS];
  private final int[] ordinalAt = new int[REMEMBERED_POSITIONS];

  StructTokens(
      Slot[] slots, List<String> properties, Predicate<String> isOtherCase, boolean isRoot) {
    this.slots = slots;
    this.isOtherCase = isOtherCase;
    this.isRoot = isRoot;
    this.required = IntStream.range(0, slots.length).filter(i -> !slots[i].nullable()).toArray();
    this.seen = new boolean[slots.length];
    properties.forEach(property -> ordinals.put(property, ordinals.size()));
  }

  void fill(Tokens object, @Nullable Object[] values) throws IOException {
    Arrays.fill(values, null);
    Arrays.fill(seen, false);
    JsonParser parser = object.parser;
    int position = 0;
    for (String name = parser.nextFieldName(); name != null; name = parser.nextFieldName()) {
      int ordinal = ordinalOf(name, position++ % REMEMBERED_POSITIONS);
      parser.nextToken();
      if (ordinal == OTHER_CASE || (ordinal >= 0 && seen[ordinal]) || isMarker(name, object)) {
        throw new Tokens.Declined();
      }
      if (ordinal == UNREAD) {
        parser.skipChildren();
      } else {
        seen[ordinal] = true;
        values[ordinal] = slots[ordinal].read(object);
      }
    }
    for (int ordinal : required) {
      if (!seen[ordinal]) {
        throw new Tokens.Declined();
      }
    }
  }

  private int ordinalOf(String name, int position) {
    if (!name.equals(nameAt[position])) {
      Integer ordinal = ordinals.get(name);
      nameAt[position] = name;
      ordinalAt[position] =
          ordinal != null ? ordinal : isOtherCase.test(name) ? OTHER_CASE : UNREAD;
    }
    return ordinalAt[position];
  }

  private boolean isMarker(String name, Tokens value) throws IOException {
    return isRoot
        && name.equals(PropertyNames.ID)
        && value.isAt(JsonToken.VALUE_STRING)
        && value.text().startsWith(MARKER_PREFIX);
  }
}
