package io.sparkcosmos.catalog.codec;

import com.fasterxml.jackson.databind.JsonNode;
import org.jspecify.annotations.Nullable;

/** Turns the JSON values of one place into Catalyst values. */
@FunctionalInterface
interface ValueReader {
  /** Takes JSON null only if it {@link #readsNull}. Returns null if it does not fit. */
  @Nullable Object read(JsonNode node);

  /** Whether JSON null is a value here, apart from an absent property. */
  default boolean readsNull() {
    return false;
  }
}
