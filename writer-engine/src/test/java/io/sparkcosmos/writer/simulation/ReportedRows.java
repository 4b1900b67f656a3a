package io.sparkcosmos.writer.simulation;

import io.sparkcosmos.writer.NamedRows;
import java.util.List;
import java.util.Set;

/** Judges the rows that a successful attempt named, for its job to fail with. */
final class ReportedRows {
  private final Simulation run;
  private final Attempt attempt;
  private final NamedRows conflicts;
  private final NamedRows inDoubt;

  ReportedRows(Simulation run, Attempt attempt) {
    this.run = run;
    this.attempt = attempt;
    conflicts = run.workload.mode.quarantines() ? NamedRows.NONE : attempt.report.unwritten();
    inDoubt = attempt.report.inDoubt();
  }

  /** The rows that have no other outcome. */
  long count() {
    return conflicts.count() + inDoubt.count();
  }

  /** How many of them there was no room to name. */
  long unnamed() {
    return count() - conflicts.first().size() - inDoubt.first().size();
  }

  boolean names(Row row) {
    return names(conflicts, row) || names(inDoubt, row);
  }

  void check(Row row, List<Row> group, Effects effects, Causes causes) {
    List<Row> unit = run.workload.mode.transactional() ? group : List.of(row);
    boolean isConflict = names(conflicts, row);
    run.world.saw(isConflict ? Sight.CONFLICT_COLLECTED : Sight.DOUBT_COLLECTED);
    boolean plausible =
        isConflict ? !effects.appliedBy(row, attempt.endNanos) : run.twinsPossible();
    // A split group's marker does not cover a new scan, whose rows then meet their own changes.
    boolean rescanned = !isConflict && attempt.task.stageAttempt() > 0;
    if (!(plausible && (causes.isObstructed(unit) || rescanned))
        && !causes.mayMistakeTwin(attempt, unit)) {
      run.violate(Violation.Rule.WRONG_COUNT, attempt + " had no cause to name " + row);
    }
  }

  /** No quarantine lets a statement succeed with a document that it should have deleted. */
  void checkSurvivors(Set<Address> rejected) {
    if (!run.workload.mode.collectsConflicts() || !run.workload.mode.quarantines()) {
      return;
    }
    long survivors =
        attempt.rows.stream()
            .filter(row -> row.kind.isDelete() && rejected.contains(row.address))
            .count();
    if (survivors > 0) {
      run.world.saw(Sight.QUARANTINED_DELETE);
    }
    if (survivors != attempt.report.unwritten().count()) {
      run.violate(Violation.Rule.LOST_ROW, attempt + " does not report " + survivors + " deletes");
    }
  }

  private static boolean names(NamedRows rows, Row row) {
    return rows.first().contains("id \"" + row.address.id() + "\" with key " + row.address.key());
  }
}
