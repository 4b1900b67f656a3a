package io.sparkcosmos.writer;

import io.sparkcosmos.core.client.Status;
import java.time.Duration;

/**
 * The unsuccessful attempts at one request or operation.
 *
 * @param failures those that were not throttled
 * @param inDoubt whether any of them may have been applied
 */
record Attempts(int failures, int throttles, boolean inDoubt) {
  static final Attempts NONE = new Attempts(0, 0, false);

  private static final Duration FIRST_PAUSE = Duration.ofMillis(100);
  private static final Duration LONGEST_PAUSE = Duration.ofSeconds(5);
  private static final Duration LONGEST_RETRY_AFTER = Duration.ofDays(1);

  Attempts after(Status status, boolean ofWrite) {
    if (status.isSuccess()) {
      return this;
    }
    return status.isThrottled()
        ? new Attempts(failures, throttles + 1, inDoubt)
        : new Attempts(failures + 1, throttles, inDoubt || (ofWrite && status.isInDoubt()));
  }

  /** The next request is another, with attempts of its own. Doubt stays. */
  Attempts afterProgress() {
    return inDoubt ? new Attempts(0, 0, true) : NONE;
  }

  int count() {
    return failures + throttles;
  }

  /**
   * The wait before the next attempt. It is never shorter than the service asked for, and is spread
   * so that tasks which failed together do not return together.
   */
  long pauseNanos(Status latest, Duration retryAfter, double random) {
    long asked =
        (retryAfter.compareTo(LONGEST_RETRY_AFTER) < 0 ? retryAfter : LONGEST_RETRY_AFTER)
            .toNanos();
    if (latest.isThrottled() && asked > 0) {
      return asked + (long) (asked * random / 4);
    }
    int doublings = Math.min(16, (latest.isThrottled() ? throttles : failures) - 1);
    long ceiling = Math.min(FIRST_PAUSE.toNanos() << doublings, LONGEST_PAUSE.toNanos());
    return Math.max(asked, (long) (ceiling * (1 + random) / 2));
  }
}
