package io.sparkcosmos.writer;

import io.sparkcosmos.core.budget.Gate;
import io.sparkcosmos.core.client.OperationResult;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** How much of one request a partition's throughput let in, gathered while its reply is read. */
final class Admission {
  private double charge;
  private int served;
  private int throttled;
  private int servedAfterThrottled;
  private Duration retryAfter = Duration.ZERO;

  void charged(double units) {
    charge += units;
  }

  /** Takes the request's work in order. The obstacle is null for work that succeeded. */
  void add(int operations, @Nullable OperationResult obstacle) {
    if (obstacle == null || !(obstacle.status().isDeferred() || obstacle.status().isInDoubt())) {
      served += operations;
      servedAfterThrottled += throttled > 0 ? operations : 0;
    } else if (obstacle.status().isThrottled() && !obstacle.status().equals(Gate.UNSENT)) {
      throttled += operations;
      retryAfter = obstacle.retryAfter();
    }
  }

  double charge() {
    return charge;
  }

  int served() {
    return served;
  }

  /**
   * The operations that found the throughput spent, which refuses most of the rest of a request.
   * Refusals that are scattered among successes have another cause, and no pace would avoid them.
   */
  int excess() {
    return throttled > servedAfterThrottled ? throttled : 0;
  }

  Duration retryAfter() {
    return retryAfter;
  }
}
