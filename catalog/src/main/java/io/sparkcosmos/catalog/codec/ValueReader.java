package io.sparkcosmos.catalog.codec;

import com.fasterxml.jackson.databind.JsonNode;
import org.jspecify.annotations.Nullable;

/** Turns the JSON values of one place into Catalyst values. */
@FunctionalInterface
interface ValueReader {
  /** Takes a value other than JSON null. Returns null if it does not fit. */
  @Nullable Object read(JsonNode node);
}
