package io.sparkcosmos.catalog.target;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import io.sparkcosmos.core.client.ContainerRef;
import java.util.HashSet;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.spark.sql.catalyst.QueryPlanningTracker;
import scala.Option;

/**
 * The containers that the statement being planned reads. Spark does not show a write its query, but
 * it builds a statement's scans before its write, on one thread and under one tracker.
 */
public final class StatementReads {
  private static final Cache<QueryPlanningTracker, Set<ContainerRef>> BY_STATEMENT =
      Caffeine.newBuilder().weakKeys().build();

  private StatementReads() {}

  public static void add(ContainerRef container) {
    current().add(container);
  }

  /** Inside a micro-batch, what the stream reads counts too, as its rows may feed the write. */
  public static boolean include(ContainerRef container) {
    return current().contains(container)
        || MicroBatch.execution()
            .map(batch -> BY_STATEMENT.getIfPresent(batch.tracker()))
            .filter(read -> read.contains(container))
            .isPresent();
  }

  private static Set<ContainerRef> current() {
    Option<QueryPlanningTracker> statement = QueryPlanningTracker.get();
    return statement.isEmpty()
        ? new HashSet<>()
        : BY_STATEMENT.get(statement.get(), tracker -> ConcurrentHashMap.newKeySet());
  }
}
