package io.sparkcosmos.writer;

import io.sparkcosmos.core.client.Operation;
import io.sparkcosmos.core.client.Status;
import io.sparkcosmos.core.key.KeyValue;
import org.jspecify.annotations.Nullable;

/** An operation without an outcome yet. It stands for every row that it has replaced, too. */
final class PendingWrite {
  /** Room for an operation's field names and punctuation in a request. */
  private static final int ENVELOPE_BYTES = 128;

  /** The most that a character grows to in a key, which requests escape twice. */
  private static final int ESCAPED_CHAR_BYTES = 7;

  private static final int NUMBER_CHARS = 4;

  /** One document. Keys with the same effective key are one logical partition to the service. */
  record Address(String effectiveKey, String id) {}

  private final Address address;
  private Operation operation;
  private int bytes;
  private long rows = 1;
  private long rowsInDoubt;
  private Attempts attempts = Attempts.NONE;
  private boolean alone;

  /** Whether a request that holds this operation awaits its reply. */
  boolean inFlight;

  /** The document's next write, held back until this one is out of flight. */
  @Nullable PendingWrite successor;

  PendingWrite(Operation operation, String effectiveKey) {
    this.address = new Address(effectiveKey, operation.id());
    this.operation = operation;
    this.bytes = requestBytes(operation);
  }

  Address address() {
    return address;
  }

  Operation operation() {
    return operation;
  }

  /** No less than the operation adds to a request. */
  int bytes() {
    return bytes;
  }

  long rows() {
    return rows;
  }

  long rowsInDoubt() {
    return inFlight ? rows : rowsInDoubt;
  }

  Attempts attempts() {
    return attempts;
  }

  boolean travelsAlone() {
    return alone;
  }

  void isolate() {
    alone = true;
  }

  void answered(Status status) {
    inFlight = false;
    attempts = attempts.after(status);
    if (status.isInDoubt()) {
      rowsInDoubt = rows;
    }
  }

  /** Takes the place of a later upsert of the same document, which makes this one pointless. */
  void absorb(PendingWrite later) {
    operation = later.operation;
    bytes = later.bytes;
    rows += later.rows;
  }

  private static int requestBytes(Operation operation) {
    int chars = operation.id().length();
    for (KeyValue level : operation.key().levels()) {
      chars += level instanceof KeyValue.Text text ? text.value().length() : NUMBER_CHARS;
    }
    byte[] body = operation.body();
    return ENVELOPE_BYTES + chars * ESCAPED_CHAR_BYTES + (body == null ? 0 : body.length);
  }
}
