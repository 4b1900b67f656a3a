package io.sparkcosmos.writer;

import io.sparkcosmos.core.client.ContainerRef;
import io.sparkcosmos.core.key.PartitionKey;

/** Who writes where, under which plan. */
record Assignment(ContainerRef container, WritePlan plan, TaskIdentity task) {
  boolean twinPossible() {
    return plan.twinPossible(task);
  }

  String effectiveKey(PartitionKey key) {
    return container.key().effectiveKey(key);
  }
}
