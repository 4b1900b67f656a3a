package io.sparkcosmos.catalog.write;

import io.sparkcosmos.catalog.driver.History;
import io.sparkcosmos.catalog.target.Target;
import io.sparkcosmos.catalog.write.marker.MarkersTable;
import io.sparkcosmos.catalog.write.quarantine.QuarantineFolder;
import io.sparkcosmos.core.option.WriteOptions;
import io.sparkcosmos.writer.MarkerScope;
import io.sparkcosmos.writer.SweepReport;
import io.sparkcosmos.writer.TaskReport;
import io.sparkcosmos.writer.WritePlan;
import io.sparkcosmos.writer.WriteTally;
import java.util.Arrays;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.apache.spark.sql.connector.write.WriterCommitMessage;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The driver's part in a write. Tasks write straight to the container, so it only tidies up. */
public final class WriteJob {
  private static final Logger LOG = LoggerFactory.getLogger(WriteJob.class);
  private static final Logger SUMMARY = LoggerFactory.getLogger("io.sparkcosmos.summary");
  private static final SweepReport NO_SWEEP = new SweepReport(0, 0, 0, 0, null);

  private final Target target;
  private final WritePlan plan;
  private final Runnable afterWrite;
  private @Nullable QuarantineFolder quarantine;
  private @Nullable Consumer<WriteTally> report;
  private boolean tidied;
  private boolean countsKinds;

  /**
   * @param afterWrite runs once documents may have changed, after a failure too
   */
  public WriteJob(Target target, WritePlan plan, Runnable afterWrite) {
    this.target = target;
    this.plan = plan;
    this.afterWrite = afterWrite;
  }

  /** Has the summary tell inserts, updates and deletes apart. */
  public WriteJob countingKinds() {
    countsKinds = true;
    return this;
  }

  /** Hands the totals over at commit, in place of logging a summary. */
  public WriteJob reportingTo(Consumer<WriteTally> statement) {
    report = statement;
    return this;
  }

  public WriteTasks start() {
    tidied = false;
    quarantine =
        target
            .options()
            .find(WriteOptions.QUARANTINE_PATH)
            .filter(path -> !path.isEmpty())
            .map(path -> QuarantineFolder.open(target.toString(), path))
            .orElse(null);
    return new WriteTasks(target, plan, quarantine);
  }

  /**
   * Takes one message of {@link TaskWriter#commit} for every task. After tidying up, it fails if
   * the tasks have collected conflicts or rows in doubt.
   */
  public void commit(WriterCommitMessage[] messages) {
    List<TaskWriter.Message> tasks =
        Arrays.stream(messages).map(TaskWriter.Message.class::cast).toList();
    List<TaskReport> reports = tasks.stream().map(TaskWriter.Message::report).toList();
    WriteTally total =
        reports.stream()
            .map(TaskReport::tally)
            .reduce(WriteTally.NONE, WriteTally::plus)
            .plusSkipped(tasks.stream().mapToLong(TaskWriter.Message::unchanged).sum());
    History.wrote(target.container(), total.rowsWritten());
    afterWrite.run();
    SweepReport sweep =
        MarkerScope.ofCleanTasks(plan, reports)
            .map(scope -> MarkersTable.sweep(target, scope))
            .orElse(NO_SWEEP);
    summarize(total, sweep);
    QuarantineFolder folder = quarantine;
    // If publishing fails, Spark aborts, which must not take the drafts with it.
    quarantine = null;
    if (folder != null) {
      folder.publish(
          tasks.stream().flatMap(task -> Stream.ofNullable(task.quarantineFile())).toList());
    }
    tidied = true;
    Shortfall.of(reports).failIfAny(target, total, folder == null ? null : folder.folder());
  }

  /** Markers stay, as they are what stops the tasks and requests that may still be under way. */
  public void abort() {
    if (tidied) {
      return;
    }
    History.failedToWrite(target.container());
    afterWrite.run();
    if (quarantine != null) {
      quarantine.removeDrafts();
    }
    if (plan.markers() != null) {
      LOG.warn("The failed write may have left markers. {}", aboutMarkers());
    }
  }

  private void summarize(WriteTally total, SweepReport sweep) {
    long markersLeft = Math.max(0, total.markersKept() - sweep.deleted());
    if (report != null) {
      report.accept(total);
    } else {
      SUMMARY.info(
          "{}: {}, {} rejected; {} RU in {} requests, {} throttled, {} retried;"
              + " {} markers left{}",
          target,
          outcomes(total),
          total.rowsRejected(),
          Math.round(total.requestCharge() + sweep.requestCharge()),
          total.requests() + sweep.requests(),
          total.throttles(),
          total.retries(),
          markersLeft,
          quarantine != null && total.rowsRejected() > 0
              ? "; rejected rows are in " + quarantine.folder()
              : "");
    }
    if (sweep.failure() != null) {
      LOG.warn("Could not delete the write's markers: {} {}", sweep.failure(), aboutMarkers());
    } else if (markersLeft > 0) {
      LOG.warn("Retried tasks left {} markers. {}", markersLeft, aboutMarkers());
    }
  }

  private String outcomes(WriteTally total) {
    return countsKinds
        ? rows(total.rowsCreated())
            + " inserted, "
            + total.rowsUpdated()
            + " updated, "
            + total.rowsDeleted()
            + " deleted, "
            + total.rowsSkipped()
            + " unchanged"
        : rows(total.rowsWritten()) + " written, " + total.rowsSkipped() + " skipped";
  }

  private static String rows(long count) {
    return count + (count == 1 ? " row" : " rows");
  }

  private String aboutMarkers() {
    return plan.markers() != null && plan.markers().containerHasTtl()
        ? "They expire by themselves."
        : "Once they have expired, remove them with DELETE FROM "
            + (target.table() == null ? "<catalog>." : "")
            + target
            + ".markers";
  }
}
