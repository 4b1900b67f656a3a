package io.sparkcosmos.writer;

import io.sparkcosmos.core.client.PhysicalRange;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Deque;
import java.util.List;

/** The queue and the pace of one physical partition. */
final class Lane {
  private static final int MAX_REQUESTS_IN_FLIGHT = 4;

  private final PhysicalRange partition;
  private final WriteSettings settings;
  private final Deque<PendingWrite> queue = new ArrayDeque<>();
  private long queuedBytes;
  private int inFlight;
  private int window = MAX_REQUESTS_IN_FLIGHT;
  private long pausedUntilNanos;

  /** The partition may no longer exist, so nothing is sent until the ranges are known. */
  boolean stale;

  Lane(PhysicalRange partition, WriteSettings settings) {
    this.partition = partition;
    this.settings = settings;
  }

  PhysicalRange partition() {
    return partition;
  }

  Collection<PendingWrite> queued() {
    return queue;
  }

  long queuedBytes() {
    return queuedBytes;
  }

  long pausedUntilNanos() {
    return pausedUntilNanos;
  }

  void add(PendingWrite write) {
    queue.addLast(write);
    queuedBytes += write.bytes();
  }

  void addFirst(PendingWrite write) {
    queue.addFirst(write);
    queuedBytes += write.bytes();
  }

  void grow(int bytes) {
    queuedBytes += bytes;
  }

  boolean hasFullBatch() {
    return fill() >= 1 || (!queue.isEmpty() && queue.getFirst().travelsAlone());
  }

  /** How many requests the queue would fill. */
  double fill() {
    return Math.max(
        (double) queue.size() / settings.batchOperations(),
        (double) queuedBytes / settings.batchBytes());
  }

  boolean canSend(long nowNanos) {
    return !queue.isEmpty() && !stale && inFlight < window && nowNanos >= pausedUntilNanos;
  }

  /** Takes the next request's operations, which are in flight from now on. */
  List<PendingWrite> takeBatch() {
    List<PendingWrite> batch = new ArrayList<>(Math.min(queue.size(), settings.batchOperations()));
    long bytes = 0;
    do {
      PendingWrite write = queue.removeFirst();
      write.inFlight = true;
      bytes += write.bytes();
      batch.add(write);
    } while (!queue.isEmpty() && fits(queue.getFirst(), batch, bytes));
    queuedBytes -= bytes;
    inFlight++;
    return batch;
  }

  /** Throttling halves the requests in flight, and each reply without it wins one back. */
  void answered(boolean throttled) {
    inFlight--;
    window = throttled ? Math.max(1, window / 2) : Math.min(MAX_REQUESTS_IN_FLIGHT, window + 1);
  }

  void pauseUntil(long nanos) {
    pausedUntilNanos = Math.max(pausedUntilNanos, nanos);
  }

  private boolean fits(PendingWrite next, List<PendingWrite> batch, long bytes) {
    return batch.size() < settings.batchOperations()
        && bytes + next.bytes() <= settings.batchBytes()
        && !next.travelsAlone()
        && !batch.get(0).travelsAlone();
  }
}
