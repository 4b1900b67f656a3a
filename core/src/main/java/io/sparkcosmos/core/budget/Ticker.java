package io.sparkcosmos.core.budget;

import java.time.Duration;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;

/** Time, so that a test can supply its own. */
public interface Ticker {
  Ticker REAL =
      new Ticker() {
        private final ScheduledExecutorService timer =
            Executors.newSingleThreadScheduledExecutor(
                task -> {
                  Thread thread = new Thread(task, "spark-cosmos-budget");
                  thread.setDaemon(true);
                  return thread;
                });

        @Override
        public long nowNanos() {
          return System.nanoTime();
        }

        @Override
        public void after(Duration delay, Runnable task) {
          var unused = timer.schedule(task, delay.toNanos(), TimeUnit.NANOSECONDS);
        }
      };

  /** From any origin. */
  long nowNanos();

  /** Runs the task later, and never within this call. */
  void after(Duration delay, Runnable task);
}
