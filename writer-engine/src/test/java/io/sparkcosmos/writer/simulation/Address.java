package io.sparkcosmos.writer.simulation;

import io.sparkcosmos.core.client.Operation;
import io.sparkcosmos.core.key.PartitionKey;

/** One document's place in the container. */
record Address(PartitionKey key, String id) {
  static final String MARKER_PREFIX = "__tbw:";

  static Address of(Operation operation) {
    return new Address(operation.key(), operation.id());
  }

  boolean isMarker() {
    return id.startsWith(MARKER_PREFIX);
  }

  @Override
  public String toString() {
    return key + id;
  }
}
