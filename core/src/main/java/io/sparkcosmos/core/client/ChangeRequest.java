package io.sparkcosmos.core.client;

import io.sparkcosmos.core.key.FeedRange;

/**
 * One page of the change feed of the part {@code range} of one physical partition. A log sequence
 * number (LSN) stays valid for its range through splits and merges.
 *
 * @param since the epoch second before which changes may be left out; 0 for none
 * @param after the last LSN that is not wanted, or {@link #NOW}
 */
public record ChangeRequest(
    boolean allVersions,
    long since,
    PhysicalRange partition,
    FeedRange range,
    long after,
    int pageSize) {
  /** Asks for no changes, only for the partition's newest LSN. */
  public static final long NOW = -1;
}
