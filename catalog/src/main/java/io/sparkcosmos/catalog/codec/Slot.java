package io.sparkcosmos.catalog.codec;

import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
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

  /** Declines a value that does not fit, and so never counts or reports one. */
  @Nullable Object read(Tokens tokens) throws IOException {
    boolean isNull = tokens.isAt(JsonToken.VALUE_NULL) && !reader.readsNull();
    Object value = isNull ? null : reader.read(tokens);
    if (value == null && !(isNull && nullable)) {
      throw new Tokens.Declined();
    }
    return value;
  }
}
