package io.sparkcosmos.writer;

import java.time.Instant;

/** All that the engine takes from outside besides replies, so that a simulation can supply it. */
public interface Environment {
  /** Time from any origin; never negative, and never running backwards. */
  long nowNanos();

  /** The time of day, which the driver and the tasks roughly agree on. */
  Instant wallTime();

  /** A number from 0 up to 1, to spread retries. */
  double random();

  /** What the task shares with the others that have the same clock. By default there are none. */
  default Allotments allotments() {
    return new Allotments();
  }

  /** Says that {@link WriteEngine#advance} has work to do. Called from any thread. */
  void wake();
}
