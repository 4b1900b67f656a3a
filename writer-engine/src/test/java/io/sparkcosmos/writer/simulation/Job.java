package io.sparkcosmos.writer.simulation;

import io.sparkcosmos.writer.TaskIdentity;
import io.sparkcosmos.writer.TaskReport;
import io.sparkcosmos.writer.WritePlan;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Spark's scheduler for one job or epoch. It retries without limit, so that a job which fails
 * although the faults have stopped is the engine's doing.
 */
final class Job {
  private static final long TASK_TIME = 300 * World.MILLISECOND;

  final WritePlan plan;

  /** The report that the driver accepted from each task. */
  final Map<Integer, TaskReport> reports = new TreeMap<>();

  /** The attempt whose failure ended the job. */
  @Nullable Attempt culprit;

  boolean ended;
  private final Simulation run;
  private final World world;
  private final Consumer<Job> onEnd;
  private final List<Attempt> attempts = new ArrayList<>();
  private final int[] taskAttempts;
  private int stageAttempt;

  Job(Simulation run, WritePlan plan, Consumer<Job> onEnd) {
    this.run = run;
    this.world = run.world;
    this.plan = plan;
    this.onEnd = onEnd;
    this.taskAttempts = new int[run.workload.tasks];
  }

  void start() {
    launchStage();
    if (world.chance(0.3)) {
      sometime(Fault.CANCELLED_JOB, () -> !ended, this::end);
    }
  }

  boolean committed() {
    return reports.size() == taskAttempts.length;
  }

  private void launchStage() {
    Arrays.fill(taskAttempts, 0);
    IntStream.range(0, taskAttempts.length).forEach(this::launch);
  }

  private void launch(int partition) {
    if (ended || reports.containsKey(partition)) {
      return;
    }
    TaskIdentity task = new TaskIdentity(partition, taskAttempts[partition]++, stageAttempt);
    Attempt attempt = new Attempt(run, plan, task, this::hear);
    attempts.add(attempt);
    BooleanSupplier running =
        () ->
            !ended
                && !attempt.hasEnded()
                && !attempt.disowned
                && task.stageAttempt() == stageAttempt;
    sometime(Fault.KILLED_TASK, running, () -> retryAfterKilling(attempt));
    sometime(Fault.ZOMBIE_TASK, running, () -> retryBeside(attempt));
    sometime(Fault.STAGE_RETRY, running, () -> retryStage(attempt));
    if (run.workload.mode.speculation()) {
      sometime(Fault.SPECULATIVE_TASK, running, () -> launch(partition));
    }
  }

  private void sometime(Fault fault, BooleanSupplier possible, Runnable action) {
    if (run.weather.allows(fault)) {
      world.after(
          world.upTo(TASK_TIME) + world.between(0, 20) * World.MILLISECOND,
          () -> {
            if (possible.getAsBoolean() && run.weather.strikes(fault)) {
              action.run();
            }
          });
    }
  }

  private void retryAfterKilling(Attempt attempt) {
    attempt.kill();
    launch(attempt.task.partition());
  }

  private void retryBeside(Attempt zombie) {
    zombie.disowned = true;
    if (world.chance(0.5)) {
      zombie.freeze(world.chance(0.5) ? world.upTo(World.SECOND) : 2 * Mode.RETENTION.toNanos());
    }
    launch(zombie.task.partition());
  }

  /** One task cannot fetch its input. The old stage's other tasks run on, and may still win. */
  private void retryStage(Attempt starved) {
    starved.kill();
    stageAttempt++;
    if (plan.readsTarget()) {
      run.workload.scan();
    }
    launchStage();
  }

  private void hear(Attempt attempt) {
    int partition = attempt.task.partition();
    if (ended || attempt.disowned || reports.containsKey(partition)) {
      return;
    }
    if (attempt.failure != null && attempt.failure.isFinal()) {
      culprit = attempt;
      end();
    } else if (attempt.report != null && !run.weather.strikes(Fault.LOST_RESULT)) {
      reports.put(partition, attempt.report);
      if (committed()) {
        end();
      }
    } else if (attempt.task.stageAttempt() == stageAttempt) {
      launch(partition);
    }
  }

  /** The order to die takes its time, and never reaches a zombie. */
  private void end() {
    ended = true;
    world.log(() -> committed() ? "job commits" : "job aborts");
    for (Attempt attempt : attempts) {
      if (!attempt.disowned && !attempt.hasEnded()) {
        world.after(world.upTo(World.SECOND), attempt::kill);
      }
    }
    onEnd.accept(this);
  }
}
