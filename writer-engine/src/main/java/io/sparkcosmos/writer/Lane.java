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
  record Batch(
      Lane lane, List<Work> work, Work.Route route, int slots, Allotment.Booking booking) {}

  private final PhysicalRange partition;
  private final WorkQueue writes;
  private final WorkQueue alone;
  private final WorkQueue reads;
  private final Pace pace;
  private int slotsTaken;
  private int transactionsInFlight;
  private long pausedUntilNanos;

  /** The partition may no longer exist, so nothing is sent until the ranges are known. */
  boolean stale;

  Lane(PhysicalRange partition, WriteSettings settings, Allotment allotment) {
    this.partition = partition;
    this.pace = new Pace(allotment);
    this.writes = new WorkQueue(settings, true);
    this.alone = new WorkQueue(settings, false);
    this.reads = new WorkQueue(settings, true);
  }

  PhysicalRange partition() {
    return partition;
  }

  /** Nothing is sent before this time. */
  long readyNanos() {
    return Math.max(pausedUntilNanos, pace.readyNanos());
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
    return !stale && slotsTaken < MAX_SLOTS && nowNanos >= readyNanos();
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
  Batch take(WorkQueue queue, long nowNanos) {
    fitRequests(nowNanos);
    List<Work> work = queue.takeBatch();
    int operations = 0;
    for (Work each : work) {
      each.inFlight = true;
      operations += each.operationCount();
    }
    Work first = work.get(0);
    int slots = FULL_REQUEST_SLOTS;
    if (first.route() == Work.Route.TRANSACTION) {
      transactionsInFlight++;
      slots = 1 + (first.operationCount() - 1) * FULL_REQUEST_SLOTS / RequestSize.MAX_OPERATIONS;
    }
    slotsTaken += slots;
    return new Batch(
        this, work, first.route(), slots, pace.book(first.route(), operations, nowNanos));
  }

  void answered(Batch batch, Admission admission, long nowNanos) {
    slotsTaken -= batch.slots();
    transactionsInFlight -= batch.route() == Work.Route.TRANSACTION ? 1 : 0;
    pace.settle(batch.route(), batch.booking(), admission, nowNanos);
    fitRequests(nowNanos);
  }

  private void fitRequests(long nowNanos) {
    writes.limit(pace.sliceOperations(Work.Route.WRITES, nowNanos));
    reads.limit(pace.sliceOperations(Work.Route.READS, nowNanos));
  }

  void pauseUntil(long nanos) {
    pausedUntilNanos = Math.max(pausedUntilNanos, nanos);
  }
}
