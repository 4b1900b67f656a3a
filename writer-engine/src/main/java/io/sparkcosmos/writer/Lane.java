package io.sparkcosmos.writer;

import io.sparkcosmos.core.client.PhysicalRange;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The queues and the pace of one physical partition. */
final class Lane {
  /** A shared request takes four slots, and a transaction one to four, by its size. */
  private static final int MAX_SLOTS = 16;

  private static final int FULL_REQUEST_SLOTS = 4;

  /** The work of one request. */
  record Batch(Lane lane, List<Work> work, Work.Route route, int slots) {}

  private final PhysicalRange partition;
  private final WorkQueue writes;
  private final WorkQueue alone;
  private final WorkQueue reads;
  private int slotsTaken;
  private int transactionsInFlight;
  private int window = MAX_SLOTS;
  private long pausedUntilNanos;

  /** The partition may no longer exist, so nothing is sent until the ranges are known. */
  boolean stale;

  Lane(PhysicalRange partition, WriteSettings settings) {
    this.partition = partition;
    this.writes = new WorkQueue(settings, true);
    this.alone = new WorkQueue(settings, false);
    this.reads = new WorkQueue(settings, true);
  }

  PhysicalRange partition() {
    return partition;
  }

  long pausedUntilNanos() {
    return pausedUntilNanos;
  }

  WorkQueue queueOf(Work work) {
    Work.Route route = work.route();
    if (work.isolated || route == Work.Route.TRANSACTION) {
      return alone;
    }
    return route == Work.Route.WRITES ? writes : reads;
  }

  List<WorkQueue> sharedQueues() {
    return List.of(writes, reads);
  }

  boolean isEmpty() {
    return writes.isEmpty() && alone.isEmpty() && reads.isEmpty();
  }

  List<Work> drain() {
    List<Work> all = new ArrayList<>();
    List.of(writes, alone, reads).forEach(queue -> queue.drainTo(all));
    return all;
  }

  boolean canSend(long nowNanos) {
    return !stale && slotsTaken < window && nowNanos >= pausedUntilNanos;
  }

  /**
   * The queue that should send next. Reads come last, as what they fetch takes memory until it is
   * written.
   *
   * @param flush whether unfilled requests leave too
   */
  @Nullable WorkQueue next(boolean flush) {
    if (writes.isDue()) {
      return writes;
    }
    if (alone.isDue()) {
      return alone;
    }
    if (reads.isDue() || (flush && !reads.isEmpty())) {
      return reads;
    }
    // Transactions in flight are about to add their markers' deletions.
    return flush && !writes.isEmpty() && transactionsInFlight == 0 ? writes : null;
  }

  /** Takes the next request's work, which is in flight from now on. */
  Batch take(WorkQueue queue) {
    List<Work> work = queue.takeBatch();
    work.forEach(each -> each.inFlight = true);
    Work first = work.get(0);
    int slots = FULL_REQUEST_SLOTS;
    if (first.route() == Work.Route.TRANSACTION) {
      transactionsInFlight++;
      slots = 1 + (first.operationCount() - 1) * FULL_REQUEST_SLOTS / RequestSize.MAX_OPERATIONS;
    }
    slotsTaken += slots;
    return new Batch(this, work, first.route(), slots);
  }

  /** Throttling halves the requests in flight, and each reply without it wins one back. */
  void answered(Batch batch, boolean throttled) {
    slotsTaken -= batch.slots();
    transactionsInFlight -= batch.route() == Work.Route.TRANSACTION ? 1 : 0;
    window = throttled ? Math.max(1, window / 2) : Math.min(MAX_SLOTS, window + batch.slots());
  }

  void pauseUntil(long nanos) {
    pausedUntilNanos = Math.max(pausedUntilNanos, nanos);
  }
}
