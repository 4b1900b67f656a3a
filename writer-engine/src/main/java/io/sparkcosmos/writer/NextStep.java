package io.sparkcosmos.writer;

import io.sparkcosmos.core.client.Status;

/** What follows an answer. {@link #after} is the whole retry policy. */
enum NextStep {
  /** Resend, and slow the partition down. Only the standstill deadline bounds this. */
  BACK_OFF,
  RESEND,
  /** Resend once the partitions have been read again. */
  REROUTE,
  /** Resend alone, to learn which operation the service objects to. */
  ISOLATE,
  /** The answer is about the rows or their documents, and the work must decide what it means. */
  JUDGE,
  /** No attempt can succeed, whatever the row. */
  FAIL,
  /** Attempts ran out. */
  GIVE_UP;

  /** A batch's reply had no room left, so the operation was not run. */
  static final Status REPLY_FULL = new Status(413, 3402);

  /** What a status is the answer to. */
  enum Scope {
    OPERATION,
    OWN_REQUEST,
    SHARED_REQUEST
  }

  /**
   * @param attempts the history, including the attempt that ended in {@code status}
   */
  static NextStep after(Status status, Scope scope, Attempts attempts, int maxAttempts) {
    if (status.isThrottled()) {
      return BACK_OFF;
    }
    if (status.isDeferred() || status.isInDoubt() || status.equals(REPLY_FULL)) {
      if (attempts.failures() >= maxAttempts) {
        return GIVE_UP;
      }
      // Doubt is no obstacle: every request is harmless to repeat, or carries its guard.
      return status.isRangeGone() ? REROUTE : RESEND;
    }
    if (status.code() == 400 || status.code() == 413) {
      return scope == Scope.SHARED_REQUEST ? ISOLATE : JUDGE;
    }
    boolean aboutDocument = status.isNotFound() || status.code() == 409 || status.code() == 412;
    return aboutDocument && scope == Scope.OPERATION ? JUDGE : FAIL;
  }

  boolean isRetry() {
    return this == BACK_OFF || this == RESEND || this == REROUTE;
  }
}
