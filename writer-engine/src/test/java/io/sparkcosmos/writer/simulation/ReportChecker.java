package io.sparkcosmos.writer.simulation;

import io.sparkcosmos.writer.WriteTally;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** Judges what attempts said about themselves, whether or not the driver listened. */
final class ReportChecker {
  private final Simulation run;
  private final Effects effects;
  private final Causes causes;

  ReportChecker(Simulation run, Effects effects, Causes causes) {
    this.run = run;
    this.effects = effects;
    this.causes = causes;
  }

  void check(Attempt attempt) {
    Set<Address> rejected = new HashSet<>();
    attempt.rejections.forEach(row -> rejected.add(new Address(row.key(), row.id())));
    if (attempt.failure != null && attempt.failure.getMessage().contains("Outcome unknown")) {
      run.world.saw(Sight.OUTCOME_UNKNOWN);
    }
    if (attempt.report == null) {
      return;
    }
    ReportedRows reported = new ReportedRows(run, attempt);
    reported.checkSurvivors(rejected);
    long unnamed = reported.unnamed();
    long applied = 0;
    long skippable = 0;
    for (List<Row> group : run.workload.groupsOf(attempt.task.partition())) {
      for (Row row : group) {
        boolean isApplied = isApplied(row, attempt.endNanos);
        boolean isSkippable = effects.skippableBy(row, attempt.endNanos);
        applied += isApplied ? 1 : 0;
        skippable += isSkippable ? 1 : 0;
        if (rejected.contains(row.address)) {
          checkRejected(attempt, row, group, rejected);
        } else if (reported.names(row)) {
          reported.check(row, group, effects, causes);
        } else if (!isApplied && !isSkippable) {
          if (--unnamed < 0) {
            run.violate(Violation.Rule.LOST_ROW, attempt + " succeeded without " + row);
          }
        } else if (row.kind == Kind.REPLACE && isApplied && !isSkippable) {
          if (run.documentsRead.contains(row.address)) {
            run.world.saw(Sight.COMPARE_RECOGNISED_TWIN);
          }
        }
      }
    }
    checkCounts(attempt, applied, skippable, reported.count());
  }

  private boolean isApplied(Row row, long nanos) {
    List<Row> rows = run.workload.byDocument.get(row.address);
    Row standIn = row.kind == Kind.UPSERT ? rows.get(rows.size() - 1) : row;
    if (effects.appliedBy(standIn, nanos)) {
      return true;
    }
    boolean comparable = !row.kind.isHarmless() && !row.kind.isDelete();
    boolean mistaken = comparable && run.twinsPossible() && run.rival.mimicked(row, nanos);
    if (mistaken) {
      run.world.saw(Allowance.RIVAL_MADE_SAME_CHANGE);
    }
    return mistaken;
  }

  /** The user will write these rows again, so they must not have been applied. */
  private void checkRejected(Attempt attempt, Row row, List<Row> group, Set<Address> rejected) {
    run.world.saw(Sight.QUARANTINED_ROW);
    boolean transactional = run.workload.mode.transactional();
    List<Row> unit = transactional ? group : List.of(row);
    boolean obstructed = causes.isObstructed(unit);
    // Rejections name documents, so they cannot be told apart among a document's increments.
    boolean applied =
        run.workload.byDocument.get(row.address).size() == 1
            && effects.appliedBy(row, attempt.endNanos);
    if (applied && obstructed && warnsOfCopy(attempt, row)) {
      run.world.saw(Allowance.QUARANTINED_WITH_WARNING);
    } else if ((applied || !obstructed) && !causes.mayMistakeTwin(attempt, unit)) {
      run.violate(
          Violation.Rule.WRONG_COUNT,
          attempt + " rejected the " + (applied ? "applied " : "writable ") + row);
    }
    boolean whole = transactional && !run.workload.mode.splitsGroups();
    if (whole && !group.stream().allMatch(other -> rejected.contains(other.address))) {
      run.violate(Violation.Rule.PARTIAL_GROUP, attempt + " rejected only some rows with " + row);
    }
  }

  private boolean warnsOfCopy(Attempt attempt, Row row) {
    boolean waived = run.workload.mode.guardWaived() && row.kind.accumulates();
    // A 409 for a document that is gone by the time it is read looks like a taken unique key.
    boolean ambiguous =
        (row.kind == Kind.CREATE || row.kind == Kind.EDIT) && run.shape.hasUniqueKey();
    return (row.kind.isHarmless() || waived || ambiguous)
        && attempt.rejections.stream()
            .filter(rejection -> row.address.equals(new Address(rejection.key(), rejection.id())))
            .allMatch(rejection -> rejection.reason().contains("Another copy"));
  }

  /** A task cannot tell which skippable rows its twin applied, so only then are counts bounds. */
  private void checkCounts(Attempt attempt, long applied, long skippable, long reported) {
    WriteTally tally = attempt.report.tally();
    if (tally.rowsSkipped() > 0) {
      run.world.saw(Sight.SKIPPED_ROW);
    }
    if (tally.rowsWritten() + tally.rowsSkipped() + tally.rowsRejected() + reported
            != attempt.rows.size()
        || tally.rowsRejected() != attempt.rejections.size()
        || tally.rowsSkipped() > skippable
        || (!run.twinsPossible() && tally.rowsWritten() != applied)) {
      run.violate(
          Violation.Rule.WRONG_COUNT,
          attempt + " reports " + tally + ", with " + applied + " rows applied");
    }
  }
}
