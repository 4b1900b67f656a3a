package io.sparkcosmos.it.copy;

/** How one run of a query ends. */
enum Kill {
  /** Fails in the first batch, once that has copied what the source already holds. */
  THROW_AFTER_LOAD,
  THROW_BEFORE_WRITES,
  THROW_BETWEEN_WRITES,
  THROW_AFTER_WRITES,
  /** Stopped after a request for the feed arrived, before its reply. */
  STOP_IN_READ,
  /** Stopped after a request of the MERGE arrived, before its reply. */
  STOP_IN_MERGE,
  /** Stopped after a request with increments arrived, before its reply. */
  STOP_IN_INCREMENTS,
  /** Runs to the present, and then loses the record of its last batch. */
  LOSE_COMMIT,
  /** Runs to the present. */
  NONE;

  boolean runsToPresent() {
    return this == LOSE_COMMIT || this == NONE;
  }
}
