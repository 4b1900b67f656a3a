package io.sparkcosmos.writer;

import io.sparkcosmos.core.client.ContainerClient;
import io.sparkcosmos.core.client.Operation;
import io.sparkcosmos.core.error.ConnectorException;
import java.time.Duration;
import java.util.concurrent.Semaphore;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;

/** Drives a {@link WriteEngine} in real time, on the one thread that calls it. */
public final class BlockingWriter implements AutoCloseable {
  /** Spark may kill a task without interrupting it, so waits are cut short to look. */
  private static final long CANCEL_CHECK_NANOS = Duration.ofMillis(50).toNanos();

  private final RealTime time = new RealTime();
  private final WriteEngine engine;
  private final BooleanSupplier cancelled;

  public BlockingWriter(ContainerClient client, WriteSettings settings, BooleanSupplier cancelled) {
    this.engine = new WriteEngine(client, settings, time);
    this.cancelled = cancelled;
  }

  /**
   * Accepts an operation, and waits until there is room for another.
   *
   * @throws WriteFailure if this or any earlier operation stopped the write
   */
  public void write(Operation operation) {
    engine.add(operation);
    run();
    if (engine.isDone()) {
      var unused = engine.result();
    }
  }

  /**
   * Waits until every operation is confirmed.
   *
   * @throws WriteFailure if the write stopped early
   */
  public WriteTally finish() {
    engine.endInput();
    run();
    return engine.result();
  }

  /**
   * Drops what is unsent, and awaits what is in flight so that the count is exact.
   *
   * @throws WriteFailure always
   */
  public void fail(ConnectorException reason) {
    engine.stop(reason);
    finish();
  }

  public WriteTally tally() {
    return engine.tally();
  }

  @Override
  public void close() {
    engine.abandon(new ConnectorException("The write was cancelled."));
  }

  private void run() {
    while (true) {
      if (Thread.currentThread().isInterrupted() || cancelled.getAsBoolean()) {
        close();
      }
      long timerNanos = engine.advance();
      if (engine.hasRoom() || engine.isDone()) {
        return;
      }
      time.sleep(Math.min(timerNanos - time.nowNanos(), CANCEL_CHECK_NANOS));
    }
  }

  private static final class RealTime implements Environment {
    private final long originNanos = System.nanoTime();
    private final Semaphore wakeUps = new Semaphore(0);

    @Override
    public long nowNanos() {
      return System.nanoTime() - originNanos;
    }

    @Override
    public double random() {
      return ThreadLocalRandom.current().nextDouble();
    }

    @Override
    public void wake() {
      wakeUps.release();
    }

    void sleep(long nanos) {
      try {
        if (wakeUps.tryAcquire(nanos, TimeUnit.NANOSECONDS)) {
          wakeUps.drainPermits();
        }
      } catch (InterruptedException e) {
        Thread.currentThread().interrupt();
      }
    }
  }
}
