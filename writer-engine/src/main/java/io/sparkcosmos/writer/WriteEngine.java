package io.sparkcosmos.writer;

import io.sparkcosmos.core.client.ContainerClient;
import io.sparkcosmos.core.client.ContainerRef;
import io.sparkcosmos.core.client.Operation;
import io.sparkcosmos.core.error.ConnectorException;
import org.jspecify.annotations.Nullable;

/**
 * One task's write, as a state machine that never blocks and belongs to one thread. Its driver adds
 * operations while there is room and ends the input; it calls {@link #advance} after each of those,
 * when woken, and at the time that the last call returned, until the write is done. Requests leave
 * only inside {@code advance}, so a driver that stops calling stops the write.
 */
public final class WriteEngine {
  /** The time of a timer that is not set. */
  public static final long NEVER = Long.MAX_VALUE;

  private static final int MAX_REQUESTS_IN_FLIGHT = 32;

  private final ContainerRef container;
  private final WriteSettings settings;
  private final Environment environment;
  private final Requests requests;
  private final Lanes lanes;
  private final Ledger ledger;
  private final RangeLookup ranges;
  private final BulkSender sender;
  private final Deadline silence;
  private final Deadline standstill;
  private boolean inputEnded;
  private boolean abandoned;
  private @Nullable ConnectorException stopReason;
  private long timerNanos;

  public WriteEngine(ContainerClient client, WriteSettings settings, Environment environment) {
    this.container = client.container();
    this.settings = settings;
    this.environment = environment;
    this.requests = new Requests(environment);
    this.lanes = new Lanes(settings);
    this.ledger = new Ledger(settings, lanes);
    this.silence = new Deadline(settings.maxSilence());
    this.standstill = new Deadline(settings.maxStandstill());
    this.ranges = new RangeLookup(client, settings, environment, requests, lanes, this::stop);
    this.sender = new BulkSender(client, settings, environment, requests, ledger, this::stop);
  }

  /** Whether {@link #add} may be called. */
  public boolean hasRoom() {
    return !inputEnded && stopReason == null && ledger.hasRoom();
  }

  /** Accepts an upsert. Of several for one document, the last one wins. */
  public void add(Operation operation) {
    if (!hasRoom() || operation.kind() != Operation.Kind.UPSERT) {
      throw new IllegalStateException("The writer takes upserts only, and only while it has room.");
    }
    ledger.accept(new PendingWrite(operation, container.key().effectiveKey(operation.key())));
  }

  /** No more operations follow, so unfilled batches leave too. */
  public void endInput() {
    inputEnded = true;
  }

  /**
   * Sends nothing more, but awaits the requests in flight. The first reason is the one reported.
   */
  public void stop(ConnectorException reason) {
    if (stopReason == null) {
      stopReason = reason;
    }
  }

  /** Ends the write at once. The requests in flight may still be applied. */
  public void abandon(ConnectorException reason) {
    stop(reason);
    abandoned = true;
    requests.cancelWrites();
  }

  /** Does all that is due, and returns the time of the next timer, or {@link #NEVER}. */
  public long advance() {
    if (abandoned) {
      return NEVER;
    }
    long writtenBefore = ledger.rowsWritten();
    boolean answered = requests.handleReplies();
    if (answered) {
      silence.reset();
    }
    if (ledger.rowsWritten() > writtenBefore) {
      standstill.reset();
    }
    long now = environment.nowNanos();
    if (lanes.takeBatchFilled() || answered || !hasRoom() || now >= timerNanos) {
      enforceDeadlines(now);
      if (stopReason == null) {
        send(now);
      }
      timerNanos = setTimers(now);
    }
    return timerNanos;
  }

  public boolean isDone() {
    return stopReason == null ? inputEnded && ledger.isEmpty() : requests.writesInFlight() == 0;
  }

  public WriteTally tally() {
    return sender.tally();
  }

  /**
   * The tally of a write that is done, every row of it confirmed.
   *
   * @throws WriteFailure if the write stopped early
   */
  public WriteTally result() {
    if (stopReason != null) {
      throw new WriteFailure(stopReason, ledger.rowsWritten(), ledger.rowsInDoubt());
    }
    ledger.checkAllWritten();
    return tally();
  }

  private void send(long now) {
    ranges.startIfNeeded(now);
    while (requests.writesInFlight() < MAX_REQUESTS_IN_FLIGHT) {
      Lane lane = lanes.nextReady(now, inputEnded);
      if (lane == null && !ledger.hasRoom()) {
        lane = lanes.nextCrowded(now);
      }
      if (lane == null) {
        return;
      }
      sender.send(lane);
    }
  }

  private void enforceDeadlines(long now) {
    if (now >= silence.expiryNanos()) {
      abandon(Reasons.silence(container.name(), settings.maxSilence()));
    } else if (now >= standstill.expiryNanos()) {
      stop(Reasons.standstill(container.name(), settings.maxStandstill()));
    }
  }

  /**
   * Deadlines run only while the driver waits for us, as a slow input is not the service's fault.
   */
  private long setTimers(long now) {
    boolean waiting = !hasRoom() && !isDone();
    silence.observe(waiting && (requests.writesInFlight() > 0 || ranges.isInFlight()), now);
    standstill.observe(waiting && stopReason == null, now);
    return Math.min(
        Math.min(silence.expiryNanos(), standstill.expiryNanos()),
        Math.min(lanes.resumeAtNanos(now), ranges.resumeAtNanos(now)));
  }
}
