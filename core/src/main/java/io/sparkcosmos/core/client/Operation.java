package io.sparkcosmos.core.client;

import io.sparkcosmos.core.key.PartitionKey;
import org.jspecify.annotations.Nullable;

/**
 * One operation of a batch.
 *
 * @param body UTF-8 JSON: the document, or for a patch the service's {@code {"operations":[…]}}
 * @param ifMatch the ETag that the document must still have
 */
@SuppressWarnings("ArrayRecordComponent") // Copying every row's bytes would buy nothing.
public record Operation(
    Kind kind, String id, PartitionKey key, byte @Nullable [] body, @Nullable String ifMatch) {
  /** What the operation does. */
  public enum Kind {
    CREATE,
    UPSERT,
    REPLACE,
    PATCH,
    DELETE,
    READ
  }
}
