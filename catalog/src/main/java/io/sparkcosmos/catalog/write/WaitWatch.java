package io.sparkcosmos.catalog.write;

import io.sparkcosmos.writer.WriteTally;
import java.time.Duration;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;
import org.apache.spark.TaskContext;
import org.jspecify.annotations.Nullable;

/**
 * What the engine asks, on the task's thread, while it works or waits. Spark reads a writer's
 * metrics only as rows go in, so this also keeps them moving while the last ones go out.
 */
final class WaitWatch implements BooleanSupplier {
  private static final long INTERVAL_NANOS = Duration.ofMillis(250).toNanos();

  private final TaskContext task;
  private @Nullable Supplier<WriteTally> tally;
  private long publishedNanos = System.nanoTime();

  WaitWatch(TaskContext task) {
    this.task = task;
  }

  /** For once the input has ended; until then, rows are spared a look at the clock. */
  void publishFrom(Supplier<WriteTally> source) {
    tally = source;
  }

  /** Whether the task has been cancelled. */
  @Override
  public boolean getAsBoolean() {
    if (tally != null && System.nanoTime() - publishedNanos >= INTERVAL_NANOS) {
      WriteMetrics.publish(task, tally.get());
      publishedNanos = System.nanoTime();
    }
    return task.isInterrupted();
  }
}
