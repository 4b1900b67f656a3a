package io.sparkcosmos.udf;

import io.sparkcosmos.core.error.ConnectorException;
import io.sparkcosmos.core.key.KeyDefinition;
import java.io.Serializable;
import org.apache.spark.unsafe.types.UTF8String;
import org.jspecify.annotations.Nullable;

/** Parses a key definition only when its text differs from the row before. Safe to share. */
final class LastDefinition implements Serializable {
  private record Parsed(Object text, KeyDefinition definition) {}

  private transient @Nullable Parsed last;

  /** The text is a String or a UTF8String. */
  KeyDefinition parse(@Nullable Object text) {
    if (text == null) {
      throw new ConnectorException(
          "The partition key definition is NULL. Pass the table property"
              + " CosmosPartitionKeyDefinition.");
    }
    Parsed parsed = last;
    if (parsed == null || !parsed.text.equals(text)) {
      // Spark reuses the buffer behind a UTF8String.
      Object kept = text instanceof UTF8String utf8 ? utf8.copy() : text;
      parsed = new Parsed(kept, KeyDefinition.parse(text.toString()));
      last = parsed;
    }
    return parsed.definition;
  }
}
