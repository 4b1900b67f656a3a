package io.sparkcosmos.writer;

/** How much of a task's memory some work takes. */
final class Load {
  long rows;
  long bytes;

  /** A sign of -1 takes the work away again. */
  void add(Work work, int sign) {
    rows += (long) sign * work.heldRows;
    bytes += sign * work.heldBytes;
  }
}
