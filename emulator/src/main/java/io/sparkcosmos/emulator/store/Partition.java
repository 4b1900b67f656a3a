package io.sparkcosmos.emulator.store;

import java.util.List;

/** A physical partition, which the protocol calls a partition key range. */
public final class Partition {
  private final String id;
  private final Span span;
  private final List<String> ancestors;
  private final long generation;
  private volatile long lsn;

  Partition(String id, Span span, List<String> ancestors, long generation, long lsn) {
    this.id = id;
    this.span = span;
    this.ancestors = ancestors;
    this.generation = generation;
    this.lsn = lsn;
  }

  public String id() {
    return id;
  }

  public Span span() {
    return span;
  }

  public List<String> ancestors() {
    return ancestors;
  }

  /** Which change of the container's layout made this partition. */
  public long generation() {
    return generation;
  }

  /** The number of the last commit. Children carry on from their parent's. */
  public long lsn() {
    return lsn;
  }

  void committed(long commitLsn) {
    lsn = commitLsn;
  }
}
