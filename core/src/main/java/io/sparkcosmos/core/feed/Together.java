package io.sparkcosmos.core.feed;

import io.sparkcosmos.core.client.Futures;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.Function;

/** Waits for the requests of many partitions at once, so that planning takes few round trips. */
final class Together {
  private static final int MOST_THREADS = 32;

  /** A backstop: the work bounds its own retries, but bears throttling for minutes. */
  private static final Duration LONGEST_WAIT = Duration.ofMinutes(30);

  private Together() {}

  /** The results in order. Reaching a failure, or an interrupt, ends the rest of the work. */
  static <T, R> List<R> map(List<T> inputs, Function<T, R> work) {
    if (inputs.size() < 2) {
      return inputs.stream().map(work).toList();
    }
    ExecutorService threads = Executors.newFixedThreadPool(Math.min(MOST_THREADS, inputs.size()));
    try {
      List<CompletableFuture<R>> results =
          inputs.stream()
              .map(input -> CompletableFuture.supplyAsync(() -> work.apply(input), threads))
              .toList();
      return results.stream().map(result -> Futures.await(result, LONGEST_WAIT)).toList();
    } finally {
      threads.shutdownNow();
    }
  }
}
