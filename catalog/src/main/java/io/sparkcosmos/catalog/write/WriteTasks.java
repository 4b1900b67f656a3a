package io.sparkcosmos.catalog.write;

import io.sparkcosmos.catalog.target.Target;
import io.sparkcosmos.catalog.write.quarantine.QuarantineFile;
import io.sparkcosmos.catalog.write.quarantine.QuarantineFolder;
import io.sparkcosmos.writer.BlockingWriter;
import io.sparkcosmos.writer.TaskIdentity;
import io.sparkcosmos.writer.WritePlan;
import io.sparkcosmos.writer.WriteSettings;
import java.io.Serializable;
import org.apache.spark.TaskContext;
import org.apache.spark.sql.SparkSession;
import org.jspecify.annotations.Nullable;

/** All that travels from a {@link WriteJob} to its tasks. */
public final class WriteTasks implements Serializable {
  private final Target target;
  private final WritePlan plan;
  private final @Nullable QuarantineFolder quarantine;
  private final TaskRetries retries;

  WriteTasks(Target target, WritePlan plan, @Nullable QuarantineFolder quarantine) {
    this.target = target;
    this.plan = plan;
    this.quarantine = quarantine;
    retries = TaskRetries.of(SparkSession.active().sparkContext().getConf());
  }

  /** The writer of the task that is running on this thread. */
  public TaskWriter open() {
    TaskContext task = TaskContext.get();
    QuarantineFile rejected =
        quarantine == null ? null : quarantine.fileFor(task.partitionId(), task.taskAttemptId());
    WaitWatch watch = new WaitWatch(task);
    BlockingWriter writer =
        new BlockingWriter(
            target.writeClient(),
            WriteSettings.from(target.options()),
            plan,
            new TaskIdentity(task.partitionId(), task.attemptNumber(), task.stageAttemptNumber()),
            rejected,
            watch);
    return new TaskWriter(task, writer, watch, rejected, retries);
  }
}
