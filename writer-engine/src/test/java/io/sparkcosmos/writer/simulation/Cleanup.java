package io.sparkcosmos.writer.simulation;

import io.sparkcosmos.writer.MarkerPlan;
import io.sparkcosmos.writer.MarkerScope;
import io.sparkcosmos.writer.SweepReport;
import io.sparkcosmos.writer.TaskReport;
import java.util.List;
import java.util.Objects;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The driver's sweeps after a job, and the checks on the markers that they leave. */
final class Cleanup {
  private final Simulation run;
  private int sweepsRunning;

  Cleanup(Simulation run) {
    this.run = run;
  }

  boolean isDone() {
    return sweepsRunning == 0;
  }

  /** A stream's next epoch is taken to commit at once, which is the hardest case. */
  void start(Job job) {
    if (job.committed()) {
      List<TaskReport> reports = List.copyOf(job.reports.values());
      long kept = reports.stream().mapToLong(report -> report.tally().markersKept()).sum();
      MarkerScope.ofCleanTasks(job.plan, reports)
          .ifPresentOrElse(
              scope ->
                  sweep(scope, swept -> checkCommitted(kept - swept.deleted(), swept.failure())),
              () -> checkCommitted(kept, null));
    }
    if (job.plan.markers() != null) {
      run.world.after(
          Mode.RETENTION.toNanos() + 2 * World.SECOND, () -> sweepOrphans(job.plan.markers()));
    }
  }

  private void checkCommitted(long reportedLeft, @Nullable String sweepFailure) {
    run.cleanedUp = true;
    if (run.twinsPossible()) {
      return;
    }
    List<Version> left = markers();
    boolean sweepHindered =
        run.weather.struck().contains(Fault.STALE_READ)
            || run.weather.struck().contains(Fault.FAILED_MARKER_DELETION)
            || (sweepFailure != null && run.weather.struck().contains(Fault.SPLIT));
    if (!left.isEmpty() && !sweepHindered) {
      run.violate(Violation.Rule.MARKER_LEFT, "a healthy write left " + left);
    } else if (left.size() != reportedLeft) {
      run.violate(Violation.Rule.WRONG_COUNT, reportedLeft + " markers reported, left: " + left);
    } else if (left.isEmpty()
        && run.store.history().keySet().stream().anyMatch(Address::isMarker)) {
      run.world.saw(Sight.HEALTHY_WRITE_CLEANED_UP);
    }
  }

  private void sweepOrphans(MarkerPlan plan) {
    if (markers().isEmpty()) {
      return;
    }
    long dueNanos = run.world.now() - Mode.RETENTION.toNanos() - World.SECOND;
    sweep(
        plan.streaming()
            ? MarkerScope.ofEpochsBefore(plan, plan.epoch() + 1)
            : MarkerScope.expired(Driver.ORIGIN.plusNanos(run.world.now())),
        swept -> {
          if (markers().stream().anyMatch(marker -> marker.writtenNanos() < dueNanos)) {
            run.violate(Violation.Rule.MARKER_LEFT, "the sweep of orphans left " + markers());
          } else if (swept.deleted() > 0) {
            run.world.saw(Sight.ORPHAN_SWEPT);
          }
        });
  }

  private void sweep(MarkerScope scope, Consumer<SweepReport> then) {
    sweepsRunning++;
    new Sweep(run, scope, then.andThen(report -> sweepsRunning--)).wake();
  }

  private List<Version> markers() {
    return run.store.history().keySet().stream()
        .filter(Address::isMarker)
        .map(address -> run.store.asOf(run.world.now(), address))
        .filter(Objects::nonNull)
        .toList();
  }
}
