package io.sparkcosmos.benchmark.rival;

import java.io.IOException;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** Bounds what a task has handed to the SDK, and brings its first failure back to the task. */
final class InFlight {
  private final int limit;
  private final Semaphore room;
  private volatile @Nullable Throwable failure;

  InFlight(int limit) {
    this.limit = limit;
    this.room = new Semaphore(limit);
  }

  void enter() throws IOException {
    await(1);
  }

  void leave(boolean succeeded, Object outcome) {
    if (succeeded) {
      room.release();
    } else {
      fail(new IOException("A write failed: " + outcome));
    }
  }

  void fail(Throwable cause) {
    failure = cause;
    room.release(limit);
  }

  void awaitAll() throws IOException {
    await(limit);
  }

  private void await(int places) throws IOException {
    try {
      if (!room.tryAcquire(places, Sdk.LONGEST_WAIT.toSeconds(), TimeUnit.SECONDS)
          || failure != null) {
        throw new IOException("The SDK did not write every row.", failure);
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new IOException(e);
    }
  }
}
