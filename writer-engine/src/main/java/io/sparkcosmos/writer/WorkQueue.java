package io.sparkcosmos.writer;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;

/** Work of one kind that waits for a request to one physical partition. */
final class WorkQueue {
  private final WriteSettings settings;
  private final boolean shared;
  private final Deque<Work> queue = new ArrayDeque<>();
  private final Load load = new Load();
  private long operations;
  private long bytes;
  private int urgent;
  private int batchOperations;

  WorkQueue(WriteSettings settings, boolean shared) {
    this.settings = settings;
    this.shared = shared;
    this.batchOperations = settings.batchOperations();
  }

  /** Makes requests smaller than the settings allow. No piece of work is cut for that. */
  void limit(int operationsPerRequest) {
    batchOperations = Math.min(settings.batchOperations(), operationsPerRequest);
  }

  void add(Work work, boolean first) {
    if (first) {
      queue.addFirst(work);
    } else {
      queue.addLast(work);
    }
    account(work, 1);
  }

  void account(Work work, int sign) {
    load.add(work, sign);
    operations += (long) sign * work.operationCount();
    bytes += sign * work.requestBytes();
    urgent += work.urgent ? sign : 0;
  }

  boolean isEmpty() {
    return queue.isEmpty();
  }

  /** Whether waiting for more work would gain nothing. */
  boolean isDue() {
    return !queue.isEmpty()
        && (!shared
            || urgent > 0
            || operations >= batchOperations
            || bytes >= settings.batchBytes());
  }

  /** How many requests the queue would fill. */
  double fill() {
    return Math.max((double) operations / batchOperations, (double) bytes / settings.batchBytes());
  }

  Load load() {
    return load;
  }

  /** Takes the work of the next request. */
  List<Work> takeBatch() {
    List<Work> batch = new ArrayList<>(shared ? Math.min(queue.size(), batchOperations) : 1);
    long operationsAfter = operations - batchOperations;
    long bytesAfter = bytes - settings.batchBytes();
    do {
      Work work = queue.removeFirst();
      account(work, -1);
      batch.add(work);
    } while (shared
        && !queue.isEmpty()
        && operations - queue.getFirst().operationCount() >= operationsAfter
        && bytes - queue.getFirst().requestBytes() >= bytesAfter);
    return batch;
  }

  void drainTo(List<Work> all) {
    queue.forEach(work -> account(work, -1));
    all.addAll(queue);
    queue.clear();
  }
}
