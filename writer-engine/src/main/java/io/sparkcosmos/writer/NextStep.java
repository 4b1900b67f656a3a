package io.sparkcosmos.writer;

import io.sparkcosmos.core.client.Status;

/** What follows an answer. {@link #after} is the whole retry policy. */
enum NextStep {
  DONE,
  /** Resend, and slow the partition down. Only the standstill deadline bounds this. */
  BACK_OFF,
  RESEND,
  /** Resend once the partitions have been read again. */
  REROUTE,
  /** Resend alone, to learn which operation the service objects to. */
  ISOLATE,
  /** The row itself is at fault. */
  REJECT,
  /** No attempt can succeed, whatever the row. */
  FAIL,
  /** Attempts ran out, and none was applied. */
  GIVE_UP,
  /** Attempts ran out, and one may have been applied. */
  OUTCOME_UNKNOWN;

  /** A batch's reply had no room left, so the operation was not run. */
  private static final Status REPLY_FULL = new Status(413, 3402);

  /**
   * @param attempts the history, including the attempt that ended in {@code status}
   * @param shared whether the status is that of a request with several operations
   */
  static NextStep after(Status status, boolean shared, Attempts attempts, int maxAttempts) {
    if (status.isSuccess()) {
      return DONE;
    }
    if (status.isThrottled()) {
      return BACK_OFF;
    }
    if (status.isDeferred() || status.isInDoubt() || status.equals(REPLY_FULL)) {
      if (attempts.failures() >= maxAttempts) {
        return attempts.inDoubt() ? OUTCOME_UNKNOWN : GIVE_UP;
      }
      // An upsert gives the same document however often it is applied, so doubt is no obstacle.
      return status.isRangeGone() ? REROUTE : RESEND;
    }
    return switch (status.code()) {
      case 400, 409, 413 -> shared ? ISOLATE : REJECT;
      default -> FAIL;
    };
  }
}
