package io.sparkcosmos.catalog.write;

import io.sparkcosmos.catalog.target.MicroBatch;
import io.sparkcosmos.core.error.ConnectorException;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.connector.write.BatchWrite;
import org.apache.spark.sql.connector.write.DataWriter;
import org.apache.spark.sql.connector.write.DataWriterFactory;
import org.apache.spark.sql.connector.write.PhysicalWriteInfo;
import org.apache.spark.sql.connector.write.WriterCommitMessage;
import org.apache.spark.sql.connector.write.streaming.StreamingDataWriterFactory;
import org.apache.spark.sql.connector.write.streaming.StreamingWrite;
import org.apache.spark.sql.execution.QueryExecution;
import org.apache.spark.sql.execution.streaming.sources.WriteToMicroBatchDataSource;

/** The sink of a catalog's table. Spark plans one for each micro-batch. */
final class TableSink implements StreamingWrite {
  private record Writers(DataWriterFactory ofBatch) implements StreamingDataWriterFactory {
    @Override
    public DataWriter<InternalRow> createWriter(int partitionId, long taskId, long epochId) {
      return ofBatch.createWriter(partitionId, taskId);
    }
  }

  private final CosmosWrite write;
  private final BatchWrite batch;

  TableSink(CosmosWrite write) {
    if (MicroBatch.current().isEmpty()) {
      throw new ConnectorException(
          "Cannot stream to "
              + write.strategies().target()
              + " with a continuous trigger: rows are confirmed a micro-batch at a time. Use"
              + " Trigger.ProcessingTime or Trigger.AvailableNow.");
    }
    this.write = write;
    batch = write.toBatch();
  }

  @Override
  public StreamingDataWriterFactory createStreamingWriterFactory(PhysicalWriteInfo info) {
    // Spark does not tell a write whether it appends or updates.
    if (MicroBatch.execution().map(QueryExecution::logical).orElse(null)
        instanceof WriteToMicroBatchDataSource plan) {
      OutputModes.refuseLossyUpdates(write, plan.outputMode());
    }
    return new Writers(batch.createBatchWriterFactory(info));
  }

  @Override
  public boolean useCommitCoordinator() {
    return batch.useCommitCoordinator();
  }

  @Override
  public void commit(long epochId, WriterCommitMessage[] messages) {
    batch.commit(messages);
  }

  @Override
  public void abort(long epochId, WriterCommitMessage[] messages) {
    batch.abort(messages);
  }

  @Override
  public String toString() {
    return write.description();
  }
}
