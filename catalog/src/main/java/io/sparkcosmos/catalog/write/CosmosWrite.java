package io.sparkcosmos.catalog.write;

import io.sparkcosmos.catalog.target.Target;
import io.sparkcosmos.core.option.OptionType;
import io.sparkcosmos.core.option.WriteOptions;
import io.sparkcosmos.writer.WriteSettings;
import io.sparkcosmos.writer.WriteTally;
import java.util.Arrays;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.connector.metric.CustomMetric;
import org.apache.spark.sql.connector.write.BatchWrite;
import org.apache.spark.sql.connector.write.DataWriterFactory;
import org.apache.spark.sql.connector.write.PhysicalWriteInfo;
import org.apache.spark.sql.connector.write.Write;
import org.apache.spark.sql.connector.write.WriterCommitMessage;
import org.apache.spark.sql.types.StructType;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A planned append. Tasks write straight to the container, so the driver has nothing to commit. */
final class CosmosWrite implements Write, BatchWrite {
  private static final Logger LOG = LoggerFactory.getLogger(CosmosWrite.class);

  /** What a task that succeeded tells the driver. */
  record TaskReport(WriteTally tally) implements WriterCommitMessage {}

  private final Target target;
  private final StructType schema;
  private final Runnable afterWrite;

  CosmosWrite(Target target, StructType schema, Runnable afterWrite) {
    this.target = target;
    this.schema = schema;
    this.afterWrite = afterWrite;
  }

  @Override
  public String description() {
    return "CosmosWrite "
        + target
        + " "
        + OptionType.spelling(target.options().get(WriteOptions.STRATEGY));
  }

  @Override
  public BatchWrite toBatch() {
    return this;
  }

  @Override
  public CustomMetric[] supportedCustomMetrics() {
    return WriteMetrics.ALL.toArray(CustomMetric[]::new);
  }

  @Override
  public DataWriterFactory createBatchWriterFactory(PhysicalWriteInfo info) {
    return new CosmosWriterFactory(
        target,
        schema,
        WriteSettings.from(target.options()),
        TaskRetries.of(SparkSession.active().sparkContext().getConf()));
  }

  /** Refusing a second attempt its commit would undo none of its writes. */
  @Override
  public boolean useCommitCoordinator() {
    return false;
  }

  @Override
  public void commit(WriterCommitMessage[] messages) {
    afterWrite.run();
    WriteTally total =
        Arrays.stream(messages)
            .map(message -> ((TaskReport) message).tally())
            .reduce(WriteTally.NONE, WriteTally::plus);
    LOG.info(
        "Wrote {} rows to {} in {} requests for {} RU; {} operations throttled, {} retried.",
        total.rowsWritten(),
        target,
        total.requests(),
        Math.round(total.requestCharge()),
        total.throttles(),
        total.retries());
  }

  @Override
  public void abort(WriterCommitMessage[] messages) {
    afterWrite.run();
  }

  @Override
  public String toString() {
    return description();
  }
}
