package io.sparkcosmos.core.option;

/** How the rows of one partition key commit together. */
public final class TransactionOptions {
  /** Which transactions carry a marker. */
  public enum MarkerPolicy {
    AUTO,
    ALWAYS,
    NEVER
  }

  public static final Option<Boolean> ENABLED =
      Option.of(
          "write.bulk.transactional",
          OptionType.BOOLEAN,
          "false",
          "Whether the rows that share a full partition key commit together or not at all.");

  public static final Option<Boolean> SPLIT =
      Option.of(
          "write.bulk.transactional.split",
          OptionType.BOOLEAN,
          "false",
          "Whether a key with too many rows for one transaction is written in several, each atomic"
              + " by itself, instead of failing.");

  public static final Option<MarkerPolicy> MARKERS =
      Option.of(
          "write.bulk.transactional.marker.policy",
          OptionType.choice(MarkerPolicy.class),
          "Auto",
          "Which transactions carry a marker: under `Auto`, those that could not safely be resent"
              + " without one.");

  public static final Option<Integer> MARKER_SECONDS =
      Option.of(
          "write.bulk.transactional.marker.ttlSeconds",
          OptionType.POSITIVE,
          "86400",
          "How long a marker that a failure left behind must stay. A write that uses markers has"
              + " half that time to finish.");

  private TransactionOptions() {}
}
