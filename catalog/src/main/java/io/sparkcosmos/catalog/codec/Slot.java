package io.sparkcosmos.catalog.codec;

import com.fasterxml.jackson.databind.JsonNode;
import org.jspecify.annotations.Nullable;

/** Reads one place, and deals with the values that are null, absent or do not fit. */
record Slot(Place place, ValueReader reader, boolean nullable, Mismatches mismatches) {
  @Nullable Object read(@Nullable JsonNode node) {
    if (node == null || (node.isNull() && !reader.readsNull())) {
      if (!nullable) {
        throw mismatches.missing(place);
      }
      return null;
    }
    Object value = reader.read(node);
    if (value == null) {
      mismatches.misfit(place, node);
    }
    return value;
  }
}
