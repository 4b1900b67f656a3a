package io.sparkcosmos.writer;

import io.sparkcosmos.core.client.ContainerRef;
import io.sparkcosmos.core.client.PhysicalRange;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;

/**
 * What the tasks of one executor know of the partitions' throughput. As they share it, a new task
 * need not be throttled to learn its pace, and the share of one that ends passes on at once.
 */
public final class Allotments {
  private static final long KEPT_NANOS = Duration.ofMinutes(10).toNanos();

  private record Key(ContainerRef container, String serviceClass, PhysicalRange partition) {}

  private final Map<Key, Allotment> all = new ConcurrentHashMap<>();

  /** Those of a task that is starting. */
  Function<PhysicalRange, Allotment> of(
      ContainerRef container, String serviceClass, Environment clock) {
    long now = clock.nowNanos();
    all.values().removeIf(allotment -> allotment.isIdleFor(KEPT_NANOS, now));
    return partition ->
        all.computeIfAbsent(
            new Key(container, serviceClass, partition), key -> new Allotment(clock.nowNanos()));
  }
}
