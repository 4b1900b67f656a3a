package io.sparkcosmos.catalog.target;

import java.util.Optional;
import org.apache.spark.SparkContext;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.execution.QueryExecution;
import org.apache.spark.sql.execution.SQLExecution;
import org.apache.spark.util.UninterruptibleThread;

/**
 * The micro-batch that this thread is planning or running for a stream.
 *
 * @param queryId the same in every run from one checkpoint
 */
public record MicroBatch(String queryId, long number) {
  private static final String QUERY_ID = "sql.streaming.queryId";
  private static final String BATCH_ID = "streaming.sql.batchId";

  /** Other threads inherit these properties and never see them change, so they do not count. */
  public static Optional<MicroBatch> current() {
    if (!(Thread.currentThread() instanceof UninterruptibleThread)) {
      return Optional.empty();
    }
    SparkContext context = SparkSession.active().sparkContext();
    String queryId = context.getLocalProperty(QUERY_ID);
    String number = context.getLocalProperty(BATCH_ID);
    return queryId == null || number == null
        ? Optional.empty()
        : Optional.of(new MicroBatch(queryId, Long.parseLong(number)));
  }

  /** The batch, if the write with this query id is the stream's sink. */
  public static Optional<MicroBatch> ofSink(String queryId) {
    return current().filter(batch -> batch.queryId().equals(queryId));
  }

  /** The batch's own plan, once it is running. */
  public static Optional<QueryExecution> execution() {
    SparkContext context = SparkSession.active().sparkContext();
    return current()
        .map(batch -> context.getLocalProperty(SQLExecution.EXECUTION_ROOT_ID_KEY()))
        .map(id -> SQLExecution.getQueryExecution(Long.parseLong(id)));
  }
}
