package io.sparkcosmos.catalog.write;

import static io.sparkcosmos.core.text.Counts.counted;

import io.sparkcosmos.catalog.driver.History;
import io.sparkcosmos.catalog.metadata.InferredSchemas;
import io.sparkcosmos.catalog.target.Target;
import io.sparkcosmos.catalog.write.marker.MarkersTable;
import io.sparkcosmos.catalog.write.quarantine.QuarantineFolder;
import io.sparkcosmos.core.option.WriteOptions;
import io.sparkcosmos.writer.EpochLog;
import io.sparkcosmos.writer.MarkerScope;
import io.sparkcosmos.writer.SweepReport;
import io.sparkcosmos.writer.TaskReport;
import io.sparkcosmos.writer.WritePlan;
import io.sparkcosmos.writer.WriteTally;
import java.time.Instant;
import java.util.Arrays;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Stream;
import org.apache.spark.sql.connector.write.WriterCommitMessage;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The driver's part in a write. Tasks write straight to the container, so it only tidies up. */
public final class WriteJob {
  private static final Logger LOG = LoggerFactory.getLogger(WriteJob.class);
  private static final Logger SUMMARY = LoggerFactory.getLogger("io.sparkcosmos.summary");

  private final Target target;
  private final WritePlan plan;
  private final @Nullable EpochLog epochs;
  private @Nullable QuarantineFolder quarantine;
  private @Nullable Consumer<WriteTally> report;
  private boolean tidied;
  private boolean countsKinds;

  public WriteJob(Target target, WritePlan plan) {
    this.target = target;
    this.plan = plan;
    epochs = plan.epoch() == null ? null : Epochs.log(target, plan.epoch());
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
    if (epochs != null) {
      try {
        epochs.begin(plan, target.writeClient(), Instant.now());
      } catch (RuntimeException refusal) { // Spark aborts only a write that has started.
        removeDrafts();
        throw refusal;
      }
    }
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
    InferredSchemas.forget(target.container());
    summarize(total, sweep(reports));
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
    if (epochs != null) {
      epochs.fail(plan);
    }
    if (tidied) {
      return;
    }
    History.failedToWrite(target.container());
    InferredSchemas.forget(target.container());
    removeDrafts();
    if (plan.markers() != null) {
      LOG.warn("The failed write may have left markers. {}", aboutMarkers());
    }
  }

  private void removeDrafts() {
    if (quarantine != null) {
      quarantine.removeDrafts();
    }
  }

  private SweepReport sweep(List<TaskReport> reports) {
    Function<MarkerScope, SweepReport> sweeper = scope -> MarkersTable.sweep(target, scope);
    return epochs != null
        ? epochs.commit(plan, reports, Instant.now(), sweeper)
        : MarkerScope.ofCleanTasks(plan, reports).map(sweeper).orElse(SweepReport.NONE);
  }

  private void summarize(WriteTally total, SweepReport sweep) {
    // An epoch sweeps its predecessors' markers, and keeps its own for a replay.
    long markersLeft = Math.max(0, total.markersKept() - (epochs == null ? sweep.deleted() : 0));
    if (report != null) {
      report.accept(total);
    } else {
      SUMMARY.info(
          "{}: {}, {} rejected; {} RU in {}, {} throttled, {} retried;" + " {} left{}",
          target,
          outcomes(total),
          total.rowsRejected(),
          Math.round(total.requestCharge() + sweep.requestCharge()),
          counted(total.requests() + sweep.requests(), "request"),
          total.throttles(),
          total.retries(),
          counted(markersLeft, "marker"),
          quarantine != null && total.rowsRejected() > 0
              ? "; rejected rows are in " + quarantine.folder()
              : "");
    }
    if (sweep.failure() != null) {
      LOG.warn("Could not delete the write's markers: {} {}", sweep.failure(), aboutMarkers());
    } else if (markersLeft > 0 && epochs == null) {
      LOG.warn("Retried tasks left {}. {}", counted(markersLeft, "marker"), aboutMarkers());
    }
  }

  private String outcomes(WriteTally total) {
    return countsKinds
        ? counted(total.rowsCreated(), "row")
            + " inserted, "
            + total.rowsUpdated()
            + " updated, "
            + total.rowsDeleted()
            + " deleted, "
            + total.rowsSkipped()
            + " unchanged"
        : counted(total.rowsWritten(), "row") + " written, " + total.rowsSkipped() + " skipped";
  }

  private String aboutMarkers() {
    if (epochs != null) {
      return "Later epochs will remove them.";
    }
    return plan.markers() != null && plan.markers().containerHasTtl()
        ? "They expire by themselves."
        : "Once they have expired, remove them with DELETE FROM "
            + (target.table() == null ? "<catalog>." : "")
            + target
            + ".markers";
  }
}
