package io.sparkcosmos.catalog.codec;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** Turns the JSON values of one place into Catalyst values. */
@FunctionalInterface
interface ValueReader {
  /** Takes JSON null only if it {@link #readsNull}. Returns null if it does not fit. */
  @Nullable Object read(JsonNode node);

  /** Likewise, to the value's last token. One that reads slots must not read them as trees. */
  default @Nullable Object read(Tokens value) throws IOException {
    return read(value.tree());
  }

  /** Whether JSON null is a value here, apart from an absent property. */
  default boolean readsNull() {
    return false;
  }
}
