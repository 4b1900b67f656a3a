package io.sparkcosmos.catalog.budget;

import io.sparkcosmos.catalog.driver.DriverService;
import io.sparkcosmos.core.budget.Buckets;
import io.sparkcosmos.core.budget.Budget;
import io.sparkcosmos.core.budget.Ticker;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;

/** Leases from the driver's buckets: it asks for seconds of a bucket, and is told the wait. */
final class DriverBudget implements Budget {
  private static final Buckets BUCKETS = new Buckets(Ticker.REAL);

  static final DriverService SERVICE =
      new DriverService((bucket, seconds) -> BUCKETS.lease(bucket, (Double) seconds));

  private final Cap cap;
  private final DriverService.Connection driver;

  DriverBudget(Cap cap) {
    this.cap = cap;
    this.driver = DriverService.connect(cap.endpoint());
  }

  @Override
  public CompletableFuture<Duration> lease(double units) {
    return driver.ask(
        "keep to the target throughput",
        cap.bucket(),
        units / cap.unitsPerSecond(),
        Duration.class);
  }
}
