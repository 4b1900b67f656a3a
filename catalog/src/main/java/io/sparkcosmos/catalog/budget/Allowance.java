package io.sparkcosmos.catalog.budget;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import com.github.benmanes.caffeine.cache.LoadingCache;
import io.sparkcosmos.catalog.driver.DriverService;
import io.sparkcosmos.core.budget.Meter;
import io.sparkcosmos.core.client.ContainerClient;
import io.sparkcosmos.core.error.ConnectorException;
import io.sparkcosmos.core.option.ServerOptions;
import java.io.Serializable;
import java.util.AbstractMap;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import org.apache.spark.TaskContext;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.QueryPlanningTracker;
import org.apache.spark.sql.execution.QueryExecution;
import org.apache.spark.sql.execution.SQLExecution;

/**
 * The request units that one statement may spend, counted on the driver. Spark may run one plan
 * many times, so each run counts by itself, on top of what the driver spent for the statement.
 *
 * @param endpoint the name of the driver's RPC endpoint
 */
public record Allowance(String endpoint, String statement, int units) implements Serializable {
  private static final String PLANNING = "";

  private static final Map<String, Double> SPENT =
      Caffeine.newBuilder().maximumSize(100_000).<String, Double>build().asMap();
  private static final LoadingCache<QueryPlanningTracker, String> STATEMENTS =
      Caffeine.newBuilder().weakKeys().build(tracker -> UUID.randomUUID().toString());
  private static final Cache<Object, String> INFERRED_BY = Caffeine.newBuilder().weakKeys().build();

  private static final DriverService SERVICE =
      new DriverService(
          (statement, question) -> {
            Map.Entry<?, ?> charge = (Map.Entry<?, ?>) question;
            String run = (String) charge.getKey();
            double total = add(statement + run, (Double) charge.getValue());
            return run.equals(PLANNING) ? total : total + SPENT.getOrDefault(statement, 0.0);
          });

  /** The allowance of the statement that this thread of the driver is working on. */
  public static Allowance of(int units) {
    String statement =
        Optional.ofNullable(
                SparkSession.active()
                    .sparkContext()
                    .getLocalProperty(SQLExecution.EXECUTION_ROOT_ID_KEY()))
            .map(id -> SQLExecution.getQueryExecution(Long.parseLong(id)))
            .map(QueryExecution::tracker)
            .or(Allowance::planning)
            .map(STATEMENTS::get)
            .orElseGet(() -> UUID.randomUUID().toString());
    return new Allowance(SERVICE.start(), statement, units);
  }

  private static Optional<QueryPlanningTracker> planning() {
    scala.Option<QueryPlanningTracker> tracker = QueryPlanningTracker.get();
    return tracker.isEmpty() ? Optional.empty() : Optional.of(tracker.get());
  }

  /** Spark resolves a command and runs it as two statements, which only their tables connect. */
  public void paysToInfer(Object table) {
    INFERRED_BY.put(table, statement);
  }

  /** Takes over what was spent while the table was resolved. */
  public void continues(Object table) {
    String earlier = INFERRED_BY.asMap().remove(table);
    Double spent = earlier == null || earlier.equals(statement) ? null : SPENT.remove(earlier);
    if (spent != null) {
      add(statement, spent);
    }
  }

  private static double add(String account, double units) {
    return SPENT.merge(account, units, Double::sum);
  }

  public ContainerClient around(ContainerClient client) {
    TaskContext task = TaskContext.get();
    String run =
        task == null ? PLANNING : " " + task.getLocalProperty(SQLExecution.EXECUTION_ROOT_ID_KEY());
    return new DriverMeter(this, run, DriverService.connect(endpoint)).around(client);
  }

  private record DriverMeter(Allowance allowance, String run, DriverService.Connection driver)
      implements Meter {
    @Override
    public CompletableFuture<?> admit() {
      return charge(0).thenAccept(allowance::check);
    }

    @Override
    public CompletableFuture<Double> charge(double units) {
      return driver.ask(
          "count the statement's request units",
          allowance.statement(),
          new AbstractMap.SimpleImmutableEntry<>(run, units),
          Double.class);
    }
  }

  private void check(double spent) {
    if (spent >= units) {
      throw new ConnectorException(
          "The statement has spent "
              + Math.round(spent)
              + " RU, and this server allows "
              + units
              + ". Filter on the partition key, add a LIMIT, or ask the operator to raise "
              + ServerOptions.MAX_UNITS_PER_STATEMENT
              + ".");
    }
  }
}
