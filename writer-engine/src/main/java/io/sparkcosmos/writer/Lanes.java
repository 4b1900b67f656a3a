package io.sparkcosmos.writer;

import io.sparkcosmos.core.client.PhysicalRange;
import io.sparkcosmos.core.client.RangeMap;
import io.sparkcosmos.core.key.FeedRange;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Routes writes to the lanes of the physical partitions, and chooses the lane that sends next. */
final class Lanes {
  /** Holds the rows that arrive before the partitions are known. */
  private static final RangeMap UNKNOWN =
      new RangeMap(List.of(new PhysicalRange("", FeedRange.ALL)));

  /** The share of a task's memory that may wait for batches to fill; the rest stays in motion. */
  private static final double WAITING_SHARE = 0.75;

  private final WriteSettings settings;
  private RangeMap map = UNKNOWN;
  private List<Lane> lanes;
  private int turn;
  private boolean batchFilled;

  Lanes(WriteSettings settings) {
    this.settings = settings;
    Lane unrouted = new Lane(UNKNOWN.ranges().get(0), settings);
    unrouted.stale = true;
    lanes = List.of(unrouted);
  }

  void add(PendingWrite write) {
    Lane lane = laneOf(write);
    boolean wasFull = lane.hasFullBatch();
    lane.add(write);
    batchFilled |= !wasFull && lane.hasFullBatch();
  }

  void addFirst(PendingWrite write) {
    laneOf(write).addFirst(write);
  }

  /** Notes that a queued write is about to change its size. */
  void resize(PendingWrite write, int newBytes) {
    Lane lane = laneOf(write);
    boolean wasFull = lane.hasFullBatch();
    lane.grow(newBytes - write.bytes());
    batchFilled |= !wasFull && lane.hasFullBatch();
  }

  /** Whether a batch has filled since the last call; spares a pass over the lanes for each row. */
  boolean takeBatchFilled() {
    boolean filled = batchFilled;
    batchFilled = false;
    return filled;
  }

  boolean needsRanges() {
    return lanes.stream().anyMatch(lane -> lane.stale && !lane.queued().isEmpty());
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
      Lane lane = kept != null ? kept : new Lane(partition, settings);
      lane.stale = false;
      lanes.add(lane);
    }
    retired.values().forEach(lane -> lane.queued().forEach(this::add));
  }

  /** The next lane in turn that may send: a full batch, or any once the input has ended. */
  @Nullable Lane nextReady(long nowNanos, boolean inputEnded) {
    for (int i = 0; i < lanes.size(); i++) {
      turn = (turn + 1) % lanes.size();
      Lane lane = lanes.get(turn);
      if (lane.canSend(nowNanos) && (inputEnded || lane.hasFullBatch())) {
        return lane;
      }
    }
    return null;
  }

  /**
   * The fullest lane, if unfilled batches take up so much memory that waiting would stall the
   * input. A backlog of full batches does not count, or one hot partition would make all the others
   * send scraps.
   */
  @Nullable Lane nextCrowded(long nowNanos) {
    long operations = 0;
    long bytes = 0;
    Lane fullest = null;
    for (Lane lane : lanes) {
      if (!lane.hasFullBatch()) {
        operations += lane.queued().size();
        bytes += lane.queuedBytes();
        if (lane.canSend(nowNanos) && (fullest == null || lane.fill() > fullest.fill())) {
          fullest = lane;
        }
      }
    }
    boolean crowded =
        operations > settings.pendingOperations() * WAITING_SHARE
            || bytes > settings.pendingBytes() * WAITING_SHARE;
    return crowded ? fullest : null;
  }

  /** When the next pause ends. */
  long resumeAtNanos(long nowNanos) {
    long earliest = WriteEngine.NEVER;
    for (Lane lane : lanes) {
      if (lane.pausedUntilNanos() > nowNanos) {
        earliest = Math.min(earliest, lane.pausedUntilNanos());
      }
    }
    return earliest;
  }

  private Lane laneOf(PendingWrite write) {
    return lanes.get(map.indexOf(write.address().effectiveKey()));
  }
}
