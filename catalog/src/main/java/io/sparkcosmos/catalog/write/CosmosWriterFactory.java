package io.sparkcosmos.catalog.write;

import io.sparkcosmos.catalog.codec.RowEncoder;
import io.sparkcosmos.catalog.target.Target;
import io.sparkcosmos.writer.BlockingWriter;
import io.sparkcosmos.writer.TaskIdentity;
import io.sparkcosmos.writer.WritePlan;
import io.sparkcosmos.writer.WriteSettings;
import org.apache.spark.TaskContext;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.connector.write.DataWriter;
import org.apache.spark.sql.connector.write.DataWriterFactory;
import org.apache.spark.sql.types.StructType;

/** All that travels to a writing task. */
record CosmosWriterFactory(
    Target target, StructType schema, WriteSettings settings, TaskRetries retries)
    implements DataWriterFactory {
  @Override
  public DataWriter<InternalRow> createWriter(int partitionId, long taskId) {
    TaskContext task = TaskContext.get();
    return new CosmosDataWriter(
        task,
        new RowEncoder(target, schema),
        new BlockingWriter(
            target.client(),
            settings,
            WritePlan.PLAIN,
            new TaskIdentity(partitionId, task.attemptNumber(), task.stageAttemptNumber()),
            null,
            task::isInterrupted),
        retries);
  }
}
