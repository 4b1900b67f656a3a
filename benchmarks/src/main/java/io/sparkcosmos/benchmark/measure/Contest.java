package io.sparkcosmos.benchmark.measure;

import com.sun.management.OperatingSystemMXBean;
import java.lang.management.ManagementFactory;
import java.time.Duration;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Supplier;

/** Runs contenders in turn, and takes the CPU time of this whole process for each run. */
public final class Contest {
  private static final OperatingSystemMXBean PROCESS =
      ManagementFactory.getPlatformMXBean(OperatingSystemMXBean.class);
  private static final Duration LONGEST_SETTLING = Duration.ofSeconds(2);
  private static final Duration SETTLING_STEP = Duration.ofMillis(50);

  /** How often each contender runs before it is measured, and how often it is. */
  public record Rounds(int warming, int measured) {}

  private Contest() {}

  /** Microseconds for each row. Each run gives its outcome, and all of those must be equal. */
  public static Map<Contender, Spread> cpuPerRow(
      Map<Contender, Supplier<?>> contenders, long rows, Rounds rounds) {
    Map<Contender, List<Double>> runs = new EnumMap<>(Contender.class);
    Map<String, Object> outcomes = new TreeMap<>();
    for (int round = -rounds.warming(); round < rounds.measured(); round++) {
      for (Map.Entry<Contender, Supplier<?>> entry : new TreeMap<>(contenders).entrySet()) {
        if (round >= 0) {
          settle();
        }
        long before = PROCESS.getProcessCpuTime();
        outcomes.put(entry.getKey().label() + " " + round, entry.getValue().get());
        double micros = (PROCESS.getProcessCpuTime() - before) / 1000.0 / rows;
        if (round >= 0) {
          runs.computeIfAbsent(entry.getKey(), first -> new ArrayList<>()).add(micros);
        }
      }
    }
    requireSame(outcomes);
    Map<Contender, Spread> costs = new EnumMap<>(Contender.class);
    runs.forEach((contender, micros) -> costs.put(contender, Spread.of(micros)));
    return costs;
  }

  /** All that this process has used so far. */
  public static double cpuSeconds() {
    return PROCESS.getProcessCpuTime() / 1e9;
  }

  public static void requireSame(Map<?, ?> outcomes) {
    if (outcomes.values().stream().distinct().count() != 1) {
      throw new IllegalStateException("The results differ: " + outcomes);
    }
  }

  /** Waits for the process to fall quiet, so that nobody pays to compile another's code. */
  private static void settle() {
    for (long i = LONGEST_SETTLING.dividedBy(SETTLING_STEP); i > 0; i--) {
      long before = PROCESS.getProcessCpuTime();
      LockSupport.parkNanos(SETTLING_STEP.toNanos());
      if (PROCESS.getProcessCpuTime() - before < SETTLING_STEP.toNanos() / 4) {
        return;
      }
    }
  }
}
