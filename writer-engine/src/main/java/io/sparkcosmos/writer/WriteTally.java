package io.sparkcosmos.writer;

import java.io.Serializable;

/**
 * What a write has done so far.
 *
 * @param rowsWritten rows that the service confirmed, with those that a confirmed row replaced
 * @param throttles operations that the service turned away for lack of throughput
 * @param retries operations that were queued again for any other reason
 */
public record WriteTally(
    long rowsWritten, long requests, double requestCharge, long throttles, long retries)
    implements Serializable {
  public static final WriteTally NONE = new WriteTally(0, 0, 0, 0, 0);

  public WriteTally plus(WriteTally other) {
    return new WriteTally(
        rowsWritten + other.rowsWritten,
        requests + other.requests,
        requestCharge + other.requestCharge,
        throttles + other.throttles,
        retries + other.retries);
  }
}
