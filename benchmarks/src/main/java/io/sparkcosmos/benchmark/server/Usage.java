package io.sparkcosmos.benchmark.server;

import io.sparkcosmos.emulator.LoggedRequest;
import java.util.Collections;

/** What was asked of provisioned throughput, between a first request and a last. */
public record Usage(
    long firstMillis,
    long lastMillis,
    double charge,
    long requests,
    long operations,
    long throttled) {
  static Usage of(LoggedRequest request) {
    long time = request.time().toEpochMilli();
    int throttled = Collections.frequency(request.faults(), "throughput");
    return new Usage(time, time, request.charge(), 1, request.operations(), throttled);
  }

  public Usage plus(Usage other) {
    return new Usage(
        Math.min(firstMillis, other.firstMillis),
        Math.max(lastMillis, other.lastMillis),
        charge + other.charge,
        requests + other.requests,
        operations + other.operations,
        throttled + other.throttled);
  }

  /** The second's worth that the service has saved up at the start counts as offered too. */
  public double percentOf(double unitsPerSecond) {
    return 100 * charge / (unitsPerSecond * (1 + (lastMillis - firstMillis) / 1e3));
  }
}
