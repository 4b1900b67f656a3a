package io.sparkcosmos.writer;

/** All that the engine takes from outside besides replies, so that a simulation can supply it. */
public interface Environment {
  /** Time from any origin; never negative, and never running backwards. */
  long nowNanos();

  /** A number from 0 up to 1, to spread retries. */
  double random();

  /** Says that {@link WriteEngine#advance} has work to do. Called from any thread. */
  void wake();
}
