package io.sparkcosmos.writer;

import io.sparkcosmos.core.key.PartitionKey;
import java.io.Serializable;

/** All that deleting a marker takes. */
public record MarkerAddress(String id, PartitionKey key) implements Serializable {}
