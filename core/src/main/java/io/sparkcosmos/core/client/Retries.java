package io.sparkcosmos.core.client;

import java.time.Duration;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.Supplier;

/** Paces the attempts at one request, and ends them. */
public final class Retries {
  private static final int MOST_FAULTS = 8;
  private static final long FIRST_PAUSE_MILLIS = 20;
  private static final long LONGEST_PAUSE_MILLIS = 2_000;

  /**
   * How long to go on starting new attempts. Throttling is the service working as it should, so it
   * is borne far longer than faults are.
   */
  enum Patience {
    /** Someone waits at a prompt, and should hear of a dead endpoint within half a minute. */
    METADATA(Duration.ofMinutes(2), Duration.ofSeconds(8)),
    DATA(Duration.ofMinutes(10), Duration.ofMinutes(2));

    private final long throttledMillis;
    private final long faultyMillis;

    Patience(Duration throttled, Duration faulty) {
      this.throttledMillis = throttled.toMillis();
      this.faultyMillis = faulty.toMillis();
    }
  }

  /** Lets tests wait without time passing. */
  interface Time {
    Time REAL =
        new Time() {
          @Override
          public long millis() {
            return Math.floorDiv(System.nanoTime(), 1_000_000);
          }

          @Override
          public void sleep(long millis) throws InterruptedException {
            Thread.sleep(millis);
          }
        };

    long millis();

    void sleep(long millis) throws InterruptedException;
  }

  private final Time time;
  private int attempts;
  private int faults;
  private long throttledMillisLeft;
  private long faultyMillisLeft;
  private long attemptStartMillis;

  Retries(Patience patience, Time time) {
    this.time = time;
    this.throttledMillisLeft = patience.throttledMillis;
    this.faultyMillisLeft = patience.faultyMillis;
    this.attemptStartMillis = time.millis();
  }

  /** For a caller that changes its request between attempts. */
  public static Retries forDocuments() {
    return new Retries(Patience.DATA, Time.REAL);
  }

  /** Reads documents, again after each deferral or fault. */
  public static <T> T read(Supplier<T> request) {
    return forDocuments().run(request, true);
  }

  /** Reads metadata likewise, but gives up sooner. */
  public static <T> T readMetadata(Supplier<T> request) {
    return new Retries(Patience.METADATA, Time.REAL).run(request, true);
  }

  /** Changes metadata, trying again only when the service says that it applied nothing. */
  public static <T> T changeMetadata(Supplier<T> request) {
    return new Retries(Patience.METADATA, Time.REAL).run(request, false);
  }

  <T> T run(Supplier<T> request, boolean safeToRepeat) {
    while (true) {
      try {
        return request.get();
      } catch (ServiceException e) {
        if (!safeToRepeat && e.status().isInDoubt()) {
          throw e.adding("The change may have been made all the same; look before repeating it.");
        }
        pauseOrThrow(e);
      }
    }
  }

  /** Waits until the next attempt is due, or throws if there should be none. */
  public void pauseOrThrow(ServiceException failure) {
    Status status = failure.status();
    if (!status.isDeferred() && !status.isInDoubt()) {
      throw failure;
    }
    attempts++;
    long pause = pauseMillis(failure);
    long spent = time.millis() - attemptStartMillis + pause;
    if (status.isThrottled()) {
      throttledMillisLeft -= spent;
    } else {
      faultyMillisLeft -= spent;
      faults++;
    }
    if (faults > MOST_FAULTS || throttledMillisLeft < 0 || faultyMillisLeft < 0) {
      throw attempts == 1 ? failure : failure.adding("Gave up after " + attempts + " attempts.");
    }
    try {
      time.sleep(pause);
    } catch (InterruptedException e) {
      throw Futures.interrupted(e);
    }
    attemptStartMillis = time.millis();
  }

  /** Jitter keeps the tasks that failed together from returning together. */
  private long pauseMillis(ServiceException failure) {
    long ceiling = Math.min(LONGEST_PAUSE_MILLIS, FIRST_PAUSE_MILLIS << Math.min(attempts - 1, 16));
    long backOff = ThreadLocalRandom.current().nextLong(ceiling / 2, ceiling + 1);
    return Math.max(backOff, failure.retryAfter().toMillis());
  }
}
