package io.sparkcosmos.writer;

import com.fasterxml.jackson.databind.JsonNode;
import io.sparkcosmos.core.client.ContainerClient;
import io.sparkcosmos.core.client.Page;
import io.sparkcosmos.core.client.PageRequest;
import io.sparkcosmos.core.client.PhysicalRange;
import io.sparkcosmos.core.client.Query;
import io.sparkcosmos.core.client.RangeMap;
import io.sparkcosmos.core.client.ServiceException;
import io.sparkcosmos.core.client.Status;
import io.sparkcosmos.core.error.ConnectorException;
import io.sparkcosmos.core.key.FeedRange;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Lists the markers with an id prefix, a page at a time, without blocking. */
final class MarkerPages {
  static final int PAGE_SIZE = 1000;
  private static final int MAX_THROTTLES = 100;

  /** A range still to be read, and how far it has been. */
  private record Unread(FeedRange range, @Nullable String continuation) {}

  private final ContainerClient client;
  private final WriteSettings settings;
  private final Environment environment;
  private final Query query;
  private final Requests requests;
  private final Deadline silence;
  private final Deque<Unread> unread = new ArrayDeque<>();
  private final Deque<JsonNode> found = new ArrayDeque<>();
  private @Nullable RangeMap ranges;
  private boolean stale;
  private boolean waiting;
  private Attempts attempts = Attempts.NONE;
  private long pausedUntilNanos;
  private double requestCharge;
  private @Nullable ConnectorException failure;

  MarkerPages(
      ContainerClient client, WriteSettings settings, String idPrefix, Environment environment) {
    this.client = client;
    this.settings = settings;
    this.environment = environment;
    this.query = MarkerPlan.listing(idPrefix);
    this.requests = new Requests(environment);
    this.silence = new Deadline(settings.maxSilence());
  }

  /** Starts a listing of the whole container, at the given time. */
  void start(long atNanos) {
    unread.push(new Unread(FeedRange.ALL, null));
    pausedUntilNanos = atNanos;
  }

  /** Asks for a page if the last is used up, and returns the time of the next timer. */
  long advance() {
    if (failure != null) {
      return WriteEngine.NEVER;
    }
    if (requests.handleReplies()) {
      waiting = false;
      silence.reset();
    }
    long now = environment.nowNanos();
    if (now >= silence.expiryNanos()) {
      fail(Reasons.silence(client.container().name(), settings.maxSilence()));
    }
    if (!waiting && found.isEmpty() && !unread.isEmpty()) {
      if (now < pausedUntilNanos) {
        return pausedUntilNanos;
      }
      request();
    }
    silence.observe(waiting, now);
    return silence.expiryNanos();
  }

  boolean hasNext() {
    return !found.isEmpty();
  }

  JsonNode next() {
    return found.remove();
  }

  boolean isExhausted() {
    return unread.isEmpty() && found.isEmpty();
  }

  void fail(ConnectorException reason) {
    failure = failure == null ? reason : failure;
    waiting = false;
    unread.clear();
    found.clear();
    requests.cancelOwn();
  }

  @Nullable ConnectorException failure() {
    return failure;
  }

  long requests() {
    return requests.sent();
  }

  double requestCharge() {
    return requestCharge;
  }

  private void request() {
    waiting = true;
    if (ranges == null || stale) {
      requests.await(
          ranges == null ? client.ranges() : client.refreshRanges(ranges),
          this::route,
          this::retry);
      return;
    }
    // After a split, each piece of the range goes on from the same position.
    Unread whole = unread.pop();
    List<PhysicalRange> holders = ranges.overlapping(whole.range());
    for (int i = holders.size() - 1; i >= 0; i--) {
      FeedRange piece = holders.get(i).range().intersect(whole.range()).orElseThrow();
      unread.push(new Unread(piece, whole.continuation()));
    }
    FeedRange range = unread.element().range();
    requests.awaitOwn(
        client.query(
            new PageRequest(query, holders.get(0), range, PAGE_SIZE, whole.continuation())),
        this::take,
        this::retry);
  }

  private void route(RangeMap current) {
    ranges = current;
    stale = false;
  }

  private void take(Page page) {
    attempts = Attempts.NONE;
    requestCharge += page.requestCharge();
    found.addAll(page.items());
    FeedRange range = unread.pop().range();
    if (page.continuation() != null) {
      unread.push(new Unread(range, page.continuation()));
    }
  }

  private void retry(Throwable cause) {
    if (cause instanceof ServiceException refusal) {
      requestCharge += refusal.requestCharge();
      Status status = refusal.status();
      attempts = attempts.after(status, false);
      NextStep step =
          NextStep.after(status, NextStep.Scope.OWN_REQUEST, attempts, settings.maxAttempts());
      if (step.isRetry() && attempts.throttles() < MAX_THROTTLES) {
        stale |= step == NextStep.REROUTE;
        pausedUntilNanos =
            environment.nowNanos()
                + attempts.pauseNanos(status, refusal.retryAfter(), environment.random());
        return;
      }
    }
    fail(Reasons.requestFailed(cause));
  }
}
