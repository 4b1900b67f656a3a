package io.sparkcosmos.writer;

import io.sparkcosmos.core.client.ContainerClient;
import io.sparkcosmos.core.client.ContainerName;
import java.time.Instant;
import java.util.List;
import java.util.Objects;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * What one run on the driver knows of a series of epochs in one container: which may be a replay,
 * and which markers are due for deletion. Whatever a run leaves undone, the next finds by listing
 * the markers once.
 */
public final class EpochLog {

  /** From {@code due} on, no request of an epoch before {@code epoch} can arrive. */
  private record Appointment(long epoch, Instant due) {}

  private long latest = StoredEpochs.NONE;

  /** The epoch that this run began with, or the last that failed in it. */
  private long uncertain = StoredEpochs.NONE;

  /** The epoch whose markers belong to a write that is running or has committed. */
  private long taken = StoredEpochs.NONE;

  private boolean listed;

  /** The markers that only a replay of the last epoch with rows would need. */
  private @Nullable MarkerScope clean;

  /** Whether there may be markers that neither {@link #clean} nor the appointment covers. */
  private boolean lingering;

  private @Nullable Appointment appointment;

  /** Only an epoch that follows one of this run is known never to have been tried. */
  public synchronized boolean mayBeReplay(long epoch) {
    return latest == StoredEpochs.NONE || epoch < latest || epoch == uncertain;
  }

  /**
   * To be called before an epoch's tasks start.
   *
   * @throws ConnectorException if markers would hide its rows, or no longer stop its twins
   */
  public synchronized void begin(WritePlan plan, ContainerClient client, Instant now) {
    long epoch = Objects.requireNonNull(plan.epoch()).number();
    MarkerPlan markers = plan.markers();
    ContainerName container = client.container().name();
    if (markers != null) {
      if (epoch == taken) {
        throw Reasons.epochTaken(container, epoch);
      }
      if (epoch < latest) {
        throw Reasons.epochOvertaken(container, epoch, latest);
      }
      if (!listed) {
        resume(StoredEpochs.read(client, markers, now), epoch, container, now);
      }
      taken = epoch;
    }
    if (latest == StoredEpochs.NONE) {
      uncertain = epoch;
    }
    latest = Math.max(latest, epoch);
  }

  private void resume(StoredEpochs stored, long epoch, ContainerName container, Instant now) {
    if (epoch < stored.newest()) {
      throw Reasons.epochOvertaken(container, epoch, stored.newest());
    }
    if (stored.oldest() < stored.settled()) {
      appointment = new Appointment(stored.settled(), now);
    }
    lingering |= stored.newest() != StoredEpochs.NONE;
    listed = true;
  }

  /** The epoch may run again, and must then find every marker that it has made. */
  public synchronized void fail(WritePlan plan) {
    uncertain = latest;
    if (plan.markers() != null) {
      taken = StoredEpochs.NONE;
      clean = null;
      lingering = true;
    }
  }

  /**
   * Records the commit, and sweeps what it has made needless. An epoch that sent nothing sweeps
   * nothing, so the last markers stay to show how far the series has come.
   *
   * @param reports one for every task of the epoch
   */
  public synchronized SweepReport commit(
      WritePlan plan,
      List<TaskReport> reports,
      Instant now,
      Function<MarkerScope, SweepReport> sweeper) {

    MarkerPlan markers = plan.markers();
    if (markers == null || reports.stream().allMatch(report -> report.tally().requests() == 0)) {
      return SweepReport.NONE;
    }
    SweepReport swept = SweepReport.NONE;
    if (clean != null) {
      swept = sweep(clean, sweeper);
    }
    if (appointment != null && !now.isBefore(appointment.due())) {
      swept = swept.plus(sweep(MarkerScope.ofEpochsBefore(markers, appointment.epoch()), sweeper));
      appointment = null;
    }
    if (appointment == null && lingering) {
      appointment = new Appointment(markers.epoch(), now.plus(markers.retention()));
      lingering = false;
    }

    lingering |= reports.stream().anyMatch(report -> !report.clean());
    clean = MarkerScope.ofCleanTasks(plan, reports).orElse(null);
    return swept;
  }

  private SweepReport sweep(MarkerScope scope, Function<MarkerScope, SweepReport> sweeper) {
    SweepReport report = sweeper.apply(scope);
    lingering |= report.left() > 0 || report.failure() != null;
    return report;
  }
}
