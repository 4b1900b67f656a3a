package io.sparkcosmos.benchmark.scenario;

import io.sparkcosmos.benchmark.measure.Contender;
import io.sparkcosmos.benchmark.measure.Contest;
import io.sparkcosmos.benchmark.measure.Spread;
import io.sparkcosmos.benchmark.server.Traffic;
import java.util.EnumMap;
import java.util.Map;
import java.util.function.Supplier;
import java.util.function.ToDoubleFunction;

/** Compares what the server counts, which needs neither warming nor a second run. */
final class Counts {
  private Counts() {}

  /** Each run gives its outcome, and all of those must be equal. */
  static Map<Contender, Spread> of(
      Bench bench, ToDoubleFunction<Traffic> measure, Map<Contender, Supplier<?>> runs) {
    Map<Contender, Object> outcomes = new EnumMap<>(Contender.class);
    Map<Contender, Spread> costs = new EnumMap<>(Contender.class);
    runs.forEach(
        (contender, run) -> {
          Traffic traffic = bench.server().during(() -> outcomes.put(contender, run.get()));
          costs.put(contender, Spread.of(measure.applyAsDouble(traffic)));
        });
    Contest.requireSame(outcomes);
    return costs;
  }
}
