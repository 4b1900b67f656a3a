package io.sparkcosmos.catalog.budget;

import com.github.benmanes.caffeine.cache.Caffeine;
import com.github.benmanes.caffeine.cache.LoadingCache;
import io.sparkcosmos.catalog.driver.Facts;
import io.sparkcosmos.core.budget.Gate;
import io.sparkcosmos.core.budget.TargetThroughput;
import io.sparkcosmos.core.budget.Ticker;
import io.sparkcosmos.core.client.AccountClient;
import io.sparkcosmos.core.client.ContainerClient;
import io.sparkcosmos.core.client.ContainerRef;
import io.sparkcosmos.core.option.ConnectionOptions;
import io.sparkcosmos.core.option.Options;
import io.sparkcosmos.core.option.ThroughputOptions;
import java.io.Serializable;
import java.util.Optional;
import java.util.UUID;
import java.util.function.Supplier;
import org.apache.spark.sql.SparkSession;

/**
 * A rate of request units, and where on the driver it is accounted for.
 *
 * @param endpoint the name of the driver's RPC endpoint
 */
public record Cap(String endpoint, String bucket, double unitsPerSecond) implements Serializable {
  /** A gate lasts while a client or a request refers to it. */
  private static final LoadingCache<Cap, Gate> GATES =
      Caffeine.newBuilder()
          .weakValues()
          .build(cap -> new Gate(new DriverBudget(cap), cap.unitsPerSecond(), Ticker.REAL));

  private static final LoadingCache<SparkSession, UUID> SESSIONS =
      Caffeine.newBuilder().weakKeys().build(session -> UUID.randomUUID());

  /** The cap that the options set, if any. To be called on the driver. */
  public static Optional<Cap> of(
      ContainerRef container, Options options, Supplier<AccountClient> account) {
    return TargetThroughput.of(options, () -> provisioned(container, options, account))
        .map(rate -> new Cap(DriverBudget.SERVICE.start(), bucket(container, options), rate));
  }

  /** One bucket for every session, account and container. To be called on the driver. */
  public static Cap ofServer(int unitsPerSecond) {
    return new Cap(DriverBudget.SERVICE.start(), "server", unitsPerSecond);
  }

  private static int provisioned(
      ContainerRef container, Options options, Supplier<AccountClient> account) {
    return Facts.get(
        Facts.Kind.THROUGHPUT,
        container,
        options,
        () -> TargetThroughput.provisioned(account.get(), container.name()));
  }

  /** A bucket for each statement would let a loop of small statements run uncapped. */
  private static String bucket(ContainerRef container, Options options) {
    String owner =
        options
            .find(ThroughputOptions.NAME)
            .map(name -> "name " + name)
            .orElseGet(() -> "session " + SESSIONS.get(SparkSession.active()));
    return options.get(ConnectionOptions.ENDPOINT) + " " + container.resourceId() + " " + owner;
  }

  public ContainerClient around(ContainerClient client) {
    return GATES.get(this).around(client);
  }
}
