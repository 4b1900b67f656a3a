package io.sparkcosmos.catalog.write;

import io.sparkcosmos.catalog.metadata.ContainerDirectory;
import io.sparkcosmos.catalog.target.Target;
import io.sparkcosmos.catalog.write.cluster.KeyBytes;
import io.sparkcosmos.core.client.ContainerInfo;
import io.sparkcosmos.core.error.ConnectorException;
import io.sparkcosmos.core.option.Options;
import io.sparkcosmos.core.option.PatchOptions;
import io.sparkcosmos.core.option.TransactionOptions;
import io.sparkcosmos.writer.Repetition;
import io.sparkcosmos.writer.WritePlanner;
import java.time.Duration;
import java.time.Instant;
import org.apache.spark.sql.SparkSession;

/** Where every kind of write starts its plan. */
public final class WritePlans {
  private WritePlans() {}

  /** A planner that has been told what the options and the Spark application say. */
  public static WritePlanner planner(Target target, Repetition worst, String queryId) {
    Options options = target.options();
    ContainerInfo container =
        new ContainerDirectory(options)
            .findContainer(target.container().name())
            .orElseThrow(
                () -> new ConnectorException("Cannot write to " + target + ": it was dropped."));
    return new WritePlanner(container, worst, queryId, Instant.now())
        .transactional(options.get(TransactionOptions.ENABLED))
        .splitGroups(options.get(TransactionOptions.SPLIT))
        .markers(markers(options))
        .retention(Duration.ofSeconds(options.get(TransactionOptions.MARKER_SECONDS)))
        .waiveGuard(options.get(PatchOptions.AT_LEAST_ONCE))
        .speculation(
            SparkSession.active().sparkContext().getConf().getBoolean("spark.speculation", false))
        .keyOrder(KeyBytes.ORDER);
  }

  /** A policy for transactions, set on a table or session, must not stop its other writes. */
  private static WritePlanner.Markers markers(Options options) {
    return options.get(TransactionOptions.ENABLED)
        ? WritePlanner.Markers.valueOf(options.get(TransactionOptions.MARKERS).name())
        : WritePlanner.Markers.AUTO;
  }
}
