package io.sparkcosmos.catalog.target;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import io.sparkcosmos.core.client.ContainerRef;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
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

  private static final ThreadLocal<Map<ContainerRef, MicroBatch>> LAST_BATCH =
      ThreadLocal.withInitial(HashMap::new);

  private StatementReads() {}

  public static void add(ContainerRef container) {
    current().add(container);
    MicroBatch.current().ifPresent(batch -> LAST_BATCH.get().put(container, batch));
  }

  public static boolean include(ContainerRef container) {
    return current().contains(container);
  }

  /**
   * Whether the stream or its batch function has read the container in this micro-batch. Those rows
   * can reach a write unseen, as the batch itself or through a cache.
   */
  public static boolean ofBatchInclude(ContainerRef container) {
    return MicroBatch.current()
        .filter(batch -> batch.equals(LAST_BATCH.get().get(container)))
        .isPresent();
  }

  private static Set<ContainerRef> current() {
    Option<QueryPlanningTracker> statement = QueryPlanningTracker.get();
    return statement.isEmpty()
        ? new HashSet<>()
        : BY_STATEMENT.get(statement.get(), tracker -> ConcurrentHashMap.newKeySet());
  }
}
