package io.sparkcosmos.core.option;

import java.math.BigDecimal;

/** The cap on the request units that a job spends each second. */
public final class ThroughputOptions {
  public static final Option<Integer> TARGET =
      Option.of(
          "throughputControl.targetThroughput",
          OptionType.POSITIVE,
          "The most RU/s that all tasks together spend on a container, reading and writing.");

  public static final Option<Double> THRESHOLD =
      Option.of(
          "throughputControl.targetThroughputThreshold",
          OptionType.of("a number above 0 and at most 1", ThroughputOptions::share),
          "The same cap as a share of the provisioned throughput. With both, the lower holds.");

  public static final Option<Boolean> ENABLED =
      Option.of(
          "throughputControl.enabled",
          OptionType.BOOLEAN,
          "A target, priority or bucket works without this. `false` turns all three off, and"
              + " `true` demands one.");

  public static final Option<String> NAME =
      Option.of(
          "throughputControl.name",
          OptionType.TEXT,
          "Statements on a container that give the same name share one budget, across sessions."
              + " Without a name, each session has its own.");

  public static final Option<Priority> PRIORITY =
      Option.of(
          "throughputControl.priorityLevel",
          OptionType.choice(Priority.class),
          "The service throttles `Low` requests first, if the account has priorities turned on.");

  public static final Option<Integer> BUCKET =
      Option.of(
          "throughputControl.throughputBucket",
          OptionType.integer(1, 255),
          "The container's throughput bucket, whose limit the service enforces.");

  /** Whose requests the service serves first. */
  public enum Priority {
    HIGH,
    LOW
  }

  private ThroughputOptions() {}

  private static double share(String text) {
    double share = new BigDecimal(text).doubleValue();
    if (share <= 0 || share > 1) {
      throw new IllegalArgumentException();
    }
    return share;
  }
}
