package io.sparkcosmos.writer;

import java.util.HashMap;
import java.util.Map;

/**
 * All work until it has an outcome. An address has one piece of work queued or in flight at a time,
 * so neither concurrency nor retries can reorder a document's rows or a group's chunks.
 */
final class Ledger {
  private final WriteSettings settings;
  private final Lanes lanes;
  private final boolean collapsesUpserts;
  private final Map<Work.Address, Work> open = new HashMap<>();
  private final Load held = new Load();
  private final Load heldBack = new Load();
  private long closed;

  /** With a quarantine no upsert may replace another, as the later one could yet be rejected. */
  Ledger(WriteSettings settings, Lanes lanes, boolean collapsesUpserts) {
    this.settings = settings;
    this.lanes = lanes;
    this.collapsesUpserts = collapsesUpserts;
  }

  void accept(Work work) {
    Work head = open.putIfAbsent(work.address, work);
    if (head == null) {
      hold(work);
      lanes.add(work);
    } else if (collapsesUpserts
        && work instanceof PlainUpsert later
        && head.last instanceof PlainUpsert earlier
        && !earlier.inFlight) {
      collapse(earlier, later, head.successor == null);
    } else {
      hold(work);
      heldBack.add(work, 1);
      head.last.successor = work;
      head.last = work;
    }
  }

  /** The work has an outcome, so its successor may go. */
  void close(Work work) {
    closed++;
    held.add(work, -1);
    Work next = work.successor;
    if (next == null) {
      open.remove(work.address);
    } else {
      next.last = work.last;
      open.put(next.address, next);
      heldBack.add(next, -1);
      lanes.add(next);
    }
  }

  void requeue(Work work) {
    held.add(work, -1);
    hold(work);
    lanes.addFirst(work);
  }

  boolean hasRoom() {
    return held.rows < settings.pendingOperations() && held.bytes < settings.pendingBytes();
  }

  /** What waits behind other work with the same address. */
  Load heldBack() {
    return heldBack;
  }

  /** How many pieces of work have had their outcome. */
  long closed() {
    return closed;
  }

  NamedRows rowsInDoubt() {
    return NamedRows.of(
        open.values().stream()
            .filter(work -> work.rows() > 0 && work.isInDoubt())
            .flatMap(work -> work.changes().stream())
            .toList(),
        "");
  }

  private void collapse(PlainUpsert earlier, PlainUpsert later, boolean queued) {
    account(earlier, queued, -1);
    earlier.absorb(later);
    earlier.heldBytes = earlier.memoryBytes();
    account(earlier, queued, 1);
  }

  private void account(Work work, boolean queued, int sign) {
    held.add(work, sign);
    if (queued) {
      lanes.account(work, sign);
    } else {
      heldBack.add(work, sign);
    }
  }

  private void hold(Work work) {
    work.heldRows = work instanceof Chunk ? (int) work.rows() : 1;
    work.heldBytes = work.memoryBytes();
    held.add(work, 1);
  }
}
