package io.sparkcosmos.writer;

import io.sparkcosmos.core.client.PhysicalRange;
import io.sparkcosmos.core.client.RangeMap;
import io.sparkcosmos.core.key.FeedRange;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Routes work to the lanes of the physical partitions, and chooses what is sent next. */
final class Lanes {
  /** Holds the rows that arrive before the partitions are known. */
  private static final RangeMap UNKNOWN =
      new RangeMap(List.of(new PhysicalRange("", FeedRange.ALL)));

  /** The share of a task's memory that may wait for batches to fill; the rest stays in motion. */
  private static final double WAITING_SHARE = 0.75;

  /** A task that has failed does not spend long on tidying up. */
  private static final int LAST_ATTEMPTS = 3;

  private final WriteSettings settings;
  private final Function<PhysicalRange, Allotment> allotments;
  private RangeMap map = UNKNOWN;
  private List<Lane> lanes;
  private int turn;
  private boolean becameDue;
  private boolean closedToRows;
  private boolean closed;

  Lanes(WriteSettings settings, Function<PhysicalRange, Allotment> allotments) {
    this.allotments = allotments;
    this.settings = settings;
    Lane unrouted = new Lane(UNKNOWN.ranges().get(0), settings, new Allotment(0));
    unrouted.stale = true;
    lanes = List.of(unrouted);
  }

  void add(Work work) {
    add(work, false);
  }

  void addFirst(Work work) {
    add(work, true);
  }

  /** Takes queued work out of its queue's sums, or puts it back, around a change of its size. */
  void account(Work work, int sign) {
    WorkQueue queue = queueOf(work);
    queue.account(work, sign);
    becameDue |= queue.isDue();
  }

  /** Drops all work but housekeeping, now and from now on. */
  void closeToRows() {
    closedToRows = true;
    lanes.forEach(lane -> lane.drain().forEach(this::add));
  }

  void close() {
    closed = true;
    closeToRows();
  }

  boolean isEmpty() {
    return lanes.stream().allMatch(Lane::isEmpty);
  }

  /** Whether a queue became due since the last call; spares a pass over the lanes for each row. */
  boolean takeBecameDue() {
    boolean due = becameDue;
    becameDue = false;
    return due;
  }

  boolean needsRanges() {
    return lanes.stream().anyMatch(lane -> lane.stale && !lane.isEmpty());
  }

  /** The partitions that routing follows, once they have been read. */
  Optional<RangeMap> ranges() {
    return Optional.of(map).filter(known -> !known.equals(UNKNOWN));
  }

  /** Partitions that live on keep their lanes; the queues of the others are dealt out again. */
  void reroute(RangeMap current) {
    Map<PhysicalRange, Lane> retired = new LinkedHashMap<>();
    lanes.forEach(lane -> retired.put(lane.partition(), lane));
    map = current;
    lanes = new ArrayList<>();
    for (PhysicalRange partition : current.ranges()) {
      Lane kept = retired.remove(partition);
      Lane lane = kept != null ? kept : new Lane(partition, settings, allotments.apply(partition));
      lane.stale = false;
      lanes.add(lane);
    }
    retired.values().forEach(lane -> lane.drain().forEach(this::add));
  }

  /** From the next lane in turn that may send: what is due, or anything if {@code flush}. */
  Lane.@Nullable Batch takeReady(long nowNanos, boolean flush) {
    for (int i = 0; i < lanes.size(); i++) {
      turn = (turn + 1) % lanes.size();
      Lane lane = lanes.get(turn);
      WorkQueue queue = lane.next(flush);
      if (queue != null && lane.canSend(nowNanos)) {
        return lane.take(queue, nowNanos);
      }
    }
    return null;
  }

  /**
   * From the fullest queue, if unfilled batches and the work behind them take up so much memory
   * that waiting would stall the input. A backlog of full batches does not count, or one hot
   * partition would make all the others send scraps.
   */
  Lane.@Nullable Batch takeCrowded(long nowNanos, Load heldBack) {
    long rows = heldBack.rows;
    long bytes = heldBack.bytes;
    Lane sender = null;
    WorkQueue fullest = null;
    for (Lane lane : lanes) {
      for (WorkQueue queue : lane.sharedQueues()) {
        if (!queue.isEmpty() && !queue.isDue()) {
          rows += queue.load().rows;
          bytes += queue.load().bytes;
          if ((fullest == null || queue.fill() > fullest.fill()) && lane.canSend(nowNanos)) {
            sender = lane;
            fullest = queue;
          }
        }
      }
    }
    boolean crowded =
        rows > settings.pendingOperations() * WAITING_SHARE
            || bytes > settings.pendingBytes() * WAITING_SHARE;
    return crowded && sender != null && fullest != null ? sender.take(fullest, nowNanos) : null;
  }

  /** When the next pause, or wait for a pace, ends. */
  long resumeAtNanos(long nowNanos) {
    long earliest = WriteEngine.NEVER;
    for (Lane lane : lanes) {
      long readyNanos = lane.isEmpty() ? 0 : lane.readyNanos();
      if (readyNanos > nowNanos) {
        earliest = Math.min(earliest, readyNanos);
      }
    }
    return earliest;
  }

  private void add(Work work, boolean first) {
    if (closedToRows && (closed || work.rows() > 0 || work.attempts.count() >= LAST_ATTEMPTS)) {
      return;
    }
    WorkQueue queue = queueOf(work);
    boolean wasDue = queue.isDue();
    queue.add(work, first);
    becameDue |= !wasDue && queue.isDue();
  }

  private WorkQueue queueOf(Work work) {
    return lanes.get(map.indexOf(work.address.effectiveKey())).queueOf(work);
  }
}
