package io.sparkcosmos.benchmark.scenario;

import io.sparkcosmos.benchmark.measure.Contest;

/** How much work a run of the benchmark does. */
public enum Size {
  /** Shows that every scenario works; its figures mean nothing. */
  SMOKE(0.01, new Contest.Rounds(0, 1)),
  QUICK(0.25, new Contest.Rounds(4, 5)),
  FULL(1, new Contest.Rounds(4, 9));

  private final double share;

  @SuppressWarnings("ImmutableEnumChecker") // A record of numbers.
  private final Contest.Rounds rounds;

  Size(double share, Contest.Rounds rounds) {
    this.share = share;
    this.rounds = rounds;
  }

  long of(long full) {
    return Math.round(full * share);
  }

  Contest.Rounds rounds() {
    return rounds;
  }
}
