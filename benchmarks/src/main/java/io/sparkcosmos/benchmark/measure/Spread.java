package io.sparkcosmos.benchmark.measure;

import java.util.List;

/** The median of some runs, with the lowest and the highest. */
public record Spread(double median, double min, double max) {
  public static Spread of(List<Double> runs) {
    List<Double> sorted = runs.stream().sorted().toList();
    int last = sorted.size() - 1;
    double median = (sorted.get(last / 2) + sorted.get((last + 1) / 2)) / 2;
    return new Spread(median, sorted.get(0), sorted.get(last));
  }

  public static Spread of(double only) {
    return new Spread(only, only, only);
  }
}
