package io.sparkcosmos.writer.simulation;

import org.jspecify.annotations.Nullable;

/**
 * What one commit did to one document. A null version is a missing document.
 *
 * @param commit rises with time, and is shared by changes that were made together
 */
record Change(
    long commit,
    long nanos,
    Author author,
    Address address,
    @Nullable Version before,
    @Nullable Version after) {

  /** Who made a change. */
  enum Author {
    JOB,
    RIVAL,
    EXPIRY
  }
}
