package io.sparkcosmos.it;

import static java.util.concurrent.TimeUnit.SECONDS;

import java.util.concurrent.CompletableFuture;

/** Given to {@code Fault.before}, it keeps a request waiting until it is closed. */
final class Hold implements Runnable, AutoCloseable {
  private static final long MAX_SECONDS = 60;

  private final CompletableFuture<Boolean> arrived = new CompletableFuture<>();
  private final CompletableFuture<Boolean> released = new CompletableFuture<>();

  @Override
  public void run() {
    arrived.complete(true);
    released.orTimeout(MAX_SECONDS, SECONDS).join();
  }

  void awaitArrival() {
    arrived.orTimeout(MAX_SECONDS, SECONDS).join();
  }

  @Override
  public void close() {
    released.complete(true);
  }
}
