package io.sparkcosmos.catalog.write;

import io.sparkcosmos.catalog.write.quarantine.QuarantineFile;
import io.sparkcosmos.writer.BlockingWriter;
import io.sparkcosmos.writer.Rejection;
import io.sparkcosmos.writer.RowChange;
import io.sparkcosmos.writer.TaskReport;
import io.sparkcosmos.writer.WriteFailure;
import io.sparkcosmos.writer.WriteTally;
import java.io.IOException;
import org.apache.spark.TaskContext;
import org.apache.spark.sql.connector.metric.CustomTaskMetric;
import org.apache.spark.sql.connector.write.WriterCommitMessage;
import org.jspecify.annotations.Nullable;

/** The engine inside one Spark task, whatever kind of statement feeds it. */
public final class TaskWriter implements AutoCloseable {
  /** What a task that succeeded tells the driver. */
  record Message(TaskReport report, long unchanged, @Nullable String quarantineFile)
      implements WriterCommitMessage {}

  private final TaskContext task;
  private final BlockingWriter writer;
  private final WaitWatch watch;
  private final @Nullable QuarantineFile rejected;
  private final TaskRetries retries;
  private long unchanged;

  TaskWriter(
      TaskContext task,
      BlockingWriter writer,
      WaitWatch watch,
      @Nullable QuarantineFile rejected,
      TaskRetries retries) {
    this.task = task;
    this.writer = writer;
    this.watch = watch;
    this.rejected = rejected;
    this.retries = retries;
  }

  public void write(RowChange change) {
    try {
      writer.write(change);
    } catch (WriteFailure failure) {
      throw endTask(failure);
    }
  }

  /** Counts as skipped a row that needs no write. */
  public void countUnchanged() {
    unchanged++;
  }

  /** Quarantines a row, with the rest of its transaction, or else fails the task. */
  public void reject(Rejection rejection) {
    try {
      writer.reject(rejection);
    } catch (WriteFailure failure) {
      throw endTask(failure);
    }
  }

  /** Waits until every row has an outcome, and gives the message for {@link WriteJob#commit}. */
  public WriterCommitMessage commit() {
    watch.publishFrom(this::tally);
    try {
      TaskReport report = writer.finish();
      WriteMetrics.publish(task, report.tally().plusSkipped(unchanged));
      return new Message(report, unchanged, rejected == null ? null : rejected.finish());
    } catch (WriteFailure failure) {
      throw endTask(failure);
    }
  }

  public CustomTaskMetric[] metrics() {
    WriteTally tally = tally();
    return WriteMetrics.ALL.stream()
        .map(metric -> metric.reading(tally))
        .toArray(CustomTaskMetric[]::new);
  }

  public void abort() throws IOException {
    writer.close();
    if (rejected != null) {
      rejected.discard();
    }
  }

  @Override
  public void close() {
    writer.close();
  }

  private WriteTally tally() {
    return writer.tally().plusSkipped(unchanged);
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
