package io.sparkcosmos.core.client;

import java.time.Duration;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.Supplier;

/** Paces the attempts at one request that is safe to repeat, and ends them. Not thread-safe. */
public final class Retries {
  /** Throttling is the service working as it should, so it is borne far longer than faults. */
  private static final Duration MOST_DEFERRAL = Duration.ofMinutes(10);

  private static final int MOST_FAULTS = 8;
  private static final long FIRST_PAUSE_MILLIS = 20;
  private static final long LONGEST_PAUSE_MILLIS = 2_000;

  /** Lets tests wait without time passing. */
  interface Sleeper {
    void sleep(long millis) throws InterruptedException;
  }

  private final Sleeper sleeper;
  private int attempts;
  private int faults;
  private long pausedMillis;

  Retries(Sleeper sleeper) {
    this.sleeper = sleeper;
  }

  /** Makes a request that changes nothing, again after each deferral or fault, within bounds. */
  public static <T> T read(Supplier<T> request) {
    return new Retries(Thread::sleep).run(request);
  }

  <T> T run(Supplier<T> request) {
    while (true) {
      try {
        return request.get();
      } catch (ServiceException e) {
        pauseOrThrow(e);
      }
    }
  }

  /** Waits until the next attempt is due, or throws if there should be none. */
  void pauseOrThrow(ServiceException failure) {
    Status status = failure.status();
    if (!status.isDeferred() && !status.isInDoubt()) {
      throw failure;
    }
    attempts++;
    if (!status.isThrottled()) {
      faults++;
    }
    if (faults > MOST_FAULTS || pausedMillis >= MOST_DEFERRAL.toMillis()) {
      throw new ServiceException(
          failure.getMessage() + " Gave up after " + attempts + " attempts.",
          status,
          failure.retryAfter());
    }
    long millis = Math.min(pauseMillis(failure), MOST_DEFERRAL.toMillis() - pausedMillis);
    pausedMillis += millis;
    try {
      sleeper.sleep(millis);
    } catch (InterruptedException e) {
      throw Futures.interrupted(e);
    }
  }

  /** Jitter keeps the tasks that failed together from returning together. */
  private long pauseMillis(ServiceException failure) {
    long ceiling = Math.min(LONGEST_PAUSE_MILLIS, FIRST_PAUSE_MILLIS << Math.min(attempts - 1, 16));
    long backOff = ThreadLocalRandom.current().nextLong(ceiling / 2, ceiling + 1);
    return Math.max(backOff, failure.retryAfter().toMillis());
  }
}
