package io.sparkcosmos.writer;

import java.util.HashMap;
import java.util.Map;

/**
 * Every accepted row until it has an outcome. A document has one write queued or in flight at a
 * time, so neither concurrency nor retries can reorder its rows.
 */
final class Ledger {
  private final WriteSettings settings;
  private final Lanes lanes;
  private final Map<PendingWrite.Address, PendingWrite> open = new HashMap<>();
  private int heldOperations;
  private long heldBytes;
  private long rowsAccepted;
  private long rowsWritten;

  Ledger(WriteSettings settings, Lanes lanes) {
    this.settings = settings;
    this.lanes = lanes;
  }

  void accept(PendingWrite write) {
    rowsAccepted++;
    heldOperations++;
    heldBytes += write.bytes();
    PendingWrite earlier = open.putIfAbsent(write.address(), write);
    if (earlier == null) {
      lanes.add(write);
    } else if (!earlier.inFlight) {
      lanes.resize(earlier, write.bytes());
      replace(earlier, write);
    } else if (earlier.successor == null) {
      earlier.successor = write;
    } else {
      replace(earlier.successor, write);
    }
  }

  void confirm(PendingWrite write) {
    rowsWritten += write.rows();
    release(write);
    PendingWrite next = write.successor;
    if (next == null) {
      open.remove(write.address());
    } else {
      open.put(next.address(), next);
      lanes.add(next);
    }
  }

  void requeue(PendingWrite write) {
    if (write.successor != null) {
      replace(write, write.successor);
      write.successor = null;
    }
    lanes.addFirst(write);
  }

  boolean hasRoom() {
    return heldOperations < settings.pendingOperations() && heldBytes < settings.pendingBytes();
  }

  boolean isEmpty() {
    return open.isEmpty();
  }

  long rowsWritten() {
    return rowsWritten;
  }

  long rowsInDoubt() {
    return open.values().stream().mapToLong(PendingWrite::rowsInDoubt).sum();
  }

  /** The last defence against reporting success for a row that was mislaid. */
  void checkAllWritten() {
    if (rowsWritten != rowsAccepted || heldOperations != 0 || heldBytes != 0) {
      throw new IllegalStateException(
          "The writer accepted "
              + rowsAccepted
              + " rows, confirmed "
              + rowsWritten
              + " and still holds "
              + heldOperations
              + ".");
    }
  }

  private void replace(PendingWrite earlier, PendingWrite later) {
    release(earlier);
    earlier.absorb(later);
  }

  private void release(PendingWrite write) {
    heldOperations--;
    heldBytes -= write.bytes();
  }
}
