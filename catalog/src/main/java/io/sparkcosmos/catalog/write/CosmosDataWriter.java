package io.sparkcosmos.catalog.write;

import io.sparkcosmos.catalog.codec.RowEncoder;
import io.sparkcosmos.core.client.Document;
import io.sparkcosmos.core.error.RejectedRowException;
import io.sparkcosmos.writer.BlockingWriter;
import io.sparkcosmos.writer.RowChange;
import io.sparkcosmos.writer.WriteFailure;
import io.sparkcosmos.writer.WriteTally;
import org.apache.spark.TaskContext;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.connector.metric.CustomTaskMetric;
import org.apache.spark.sql.connector.write.DataWriter;
import org.apache.spark.sql.connector.write.WriterCommitMessage;

/** Encodes one task's rows and hands them to the engine. */
final class CosmosDataWriter implements DataWriter<InternalRow> {
  private final TaskContext task;
  private final RowEncoder encoder;
  private final BlockingWriter writer;
  private final TaskRetries retries;

  CosmosDataWriter(
      TaskContext task, RowEncoder encoder, BlockingWriter writer, TaskRetries retries) {
    this.task = task;
    this.encoder = encoder;
    this.writer = writer;
    this.retries = retries;
  }

  @Override
  public void write(InternalRow row) {
    try {
      upsert(row);
    } catch (WriteFailure failure) {
      throw endTask(failure);
    }
  }

  @Override
  public WriterCommitMessage commit() {
    try {
      WriteTally tally = writer.finish().tally();
      WriteMetrics.publish(task, tally);
      return new CosmosWrite.TaskReport(tally);
    } catch (WriteFailure failure) {
      throw endTask(failure);
    }
  }

  @Override
  public CustomTaskMetric[] currentMetricsValues() {
    WriteTally tally = writer.tally();
    return WriteMetrics.ALL.stream()
        .map(metric -> metric.reading(tally))
        .toArray(CustomTaskMetric[]::new);
  }

  @Override
  public void abort() {
    writer.close();
  }

  @Override
  public void close() {
    writer.close();
  }

  private void upsert(InternalRow row) {
    try {
      Document document = encoder.encode(row);
      writer.write(new RowChange.Upsert(document.id(), document.key(), document.json()));
    } catch (RejectedRowException rejection) {
      writer.fail(rejection);
    }
  }

  private RuntimeException endTask(WriteFailure failure) {
    // A killed task must end as killed, or Spark would count it as a failure.
    task.killTaskIfInterrupted();
    if (failure.isFinal()) {
      retries.preventFor(failure);
    }
    return failure;
  }
}
