package io.sparkcosmos.benchmark.measure;

import java.util.Map;
import java.util.Objects;

/** What a scenario found. */
public sealed interface Result {
  /**
   * The same measure for each contender, of which less is better.
   *
   * @param aim the ratio to reach
   */
  record Comparison(String unit, double aim, Map<Contender, Spread> costs) implements Result {
    public double ratio() {
      return median(Contender.BASELINE) / median(Contender.PRODUCT);
    }

    public double median(Contender contender) {
      return Objects.requireNonNull(costs.get(contender)).median();
    }
  }

  /** Figures of the product alone, by names that give their units. */
  record Figures(Map<String, Spread> values) implements Result {}
}
