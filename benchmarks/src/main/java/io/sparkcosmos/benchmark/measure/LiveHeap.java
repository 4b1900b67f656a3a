package io.sparkcosmos.benchmark.measure;

import java.lang.management.ManagementFactory;
import java.lang.management.MemoryPoolMXBean;
import java.lang.management.MemoryUsage;
import java.util.Objects;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.LongAccumulator;

/** What work keeps alive, as opposed to the garbage that a large heap lets pile up. */
public final class LiveHeap {
  private static final long SAMPLES = 20;

  private LiveHeap() {}

  /** The most that survives a full collection, less what did before. It slows the work down. */
  public static double peakMegabytes(Runnable work, double usualSeconds) {
    long micros = Math.round(1e6 * usualSeconds / SAMPLES);
    long idle = collect();
    LongAccumulator peak = new LongAccumulator(Math::max, idle);
    ScheduledExecutorService sampler = Executors.newSingleThreadScheduledExecutor();
    try {
      var unused =
          sampler.scheduleWithFixedDelay(
              () -> peak.accumulate(collect()), micros, micros, TimeUnit.MICROSECONDS);
      work.run();
    } finally {
      sampler.shutdown();
    }
    return (peak.get() - idle) / 1e6;
  }

  private static long collect() {
    System.gc();
    return ManagementFactory.getMemoryPoolMXBeans().stream()
        .map(MemoryPoolMXBean::getCollectionUsage)
        .filter(Objects::nonNull)
        .mapToLong(MemoryUsage::getUsed)
        .sum();
  }
}
