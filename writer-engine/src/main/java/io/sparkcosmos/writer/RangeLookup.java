package io.sparkcosmos.writer;

import io.sparkcosmos.core.client.ContainerClient;
import io.sparkcosmos.core.client.RangeMap;
import io.sparkcosmos.core.client.ServiceException;
import io.sparkcosmos.core.client.Status;
import io.sparkcosmos.core.error.ConnectorException;
import java.util.function.Consumer;

/** Reads the physical partitions whenever rows wait for them, one request at a time. */
final class RangeLookup {
  private final ContainerClient client;
  private final WriteSettings settings;
  private final Environment environment;
  private final Requests requests;
  private final Lanes lanes;
  private final Consumer<ConnectorException> stop;
  private Attempts attempts = Attempts.NONE;
  private boolean inFlight;
  private long pausedUntilNanos;

  RangeLookup(
      ContainerClient client,
      WriteSettings settings,
      Environment environment,
      Requests requests,
      Lanes lanes,
      Consumer<ConnectorException> stop) {
    this.client = client;
    this.settings = settings;
    this.environment = environment;
    this.requests = requests;
    this.lanes = lanes;
    this.stop = stop;
  }

  void startIfNeeded(long nowNanos) {
    if (!inFlight && nowNanos >= pausedUntilNanos && lanes.needsRanges()) {
      inFlight = true;
      requests.await(
          lanes.ranges().map(client::refreshRanges).orElseGet(client::ranges),
          this::found,
          this::failed);
    }
  }

  boolean isInFlight() {
    return inFlight;
  }

  long resumeAtNanos(long nowNanos) {
    return pausedUntilNanos > nowNanos ? pausedUntilNanos : WriteEngine.NEVER;
  }

  private void found(RangeMap ranges) {
    inFlight = false;
    attempts = Attempts.NONE;
    lanes.reroute(ranges);
  }

  private void failed(Throwable failure) {
    inFlight = false;
    if (failure instanceof ServiceException refusal) {
      Status status = refusal.status();
      attempts = attempts.after(status, false);
      NextStep step =
          NextStep.after(status, NextStep.Scope.OWN_REQUEST, attempts, settings.maxAttempts());
      if (step.isRetry()) {
        pausedUntilNanos =
            environment.nowNanos()
                + attempts.pauseNanos(status, refusal.retryAfter(), environment.random());
        return;
      }
    }
    stop.accept(Reasons.requestFailed(failure));
  }
}
