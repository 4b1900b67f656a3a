package io.sparkcosmos.catalog.read;

import com.fasterxml.jackson.databind.JsonNode;
import io.sparkcosmos.catalog.target.Target;
import io.sparkcosmos.core.client.ContainerClient;
import io.sparkcosmos.core.client.Cost;
import io.sparkcosmos.core.client.QueryCursor;
import io.sparkcosmos.core.error.ConnectorException;
import io.sparkcosmos.core.option.ReadOptions;
import org.apache.spark.TaskContext;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.GenericInternalRow;
import org.apache.spark.sql.connector.metric.CustomTaskMetric;
import org.apache.spark.sql.connector.read.PartitionReader;

/** Gives one row: the sum of the counts in one task's pages. */
final class CountReader implements PartitionReader<InternalRow> {
  private final Target target;
  private final ScanTask task;
  private Cost spent = Cost.NONE;
  private long count;
  private boolean isCounted;

  CountReader(Target target, ScanTask task) {
    this.target = target;
    this.task = task;
  }

  @Override
  public boolean next() {
    if (isCounted) {
      return false;
    }
    ContainerClient client = target.client();
    int pageSize = target.options().get(ReadOptions.PAGE_SIZE);
    for (ScanTask.Read read : task.reads()) {
      TaskContext.get().killTaskIfInterrupted();
      try (QueryCursor cursor = new QueryCursor(client, read.query(), read.range(), pageSize)) {
        cursor.forEachRemaining(this::add);
        spent = spent.plus(cursor.cost());
      }
    }
    isCounted = true;
    return true;
  }

  private void add(JsonNode part) {
    if (!part.isNumber()) {
      throw new ConnectorException(
          "Cosmos DB answered a count of "
              + target
              + " with no number. Set "
              + ReadOptions.PUSH_DOWN
              + " to false to count in Spark.");
    }
    count += part.longValue();
  }

  @Override
  public InternalRow get() {
    return new GenericInternalRow(new Object[] {count});
  }

  @Override
  public CustomTaskMetric[] currentMetricsValues() {
    return ScanMetrics.values(spent, 0);
  }

  @Override
  public void close() {}
}
