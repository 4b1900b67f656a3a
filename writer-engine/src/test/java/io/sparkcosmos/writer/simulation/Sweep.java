package io.sparkcosmos.writer.simulation;

import io.sparkcosmos.writer.MarkerScope;
import io.sparkcosmos.writer.MarkerSweep;
import io.sparkcosmos.writer.SweepReport;
import java.util.function.Consumer;

/** One run of the real marker sweep. */
final class Sweep extends Driver {
  private final MarkerSweep sweep;
  private final Consumer<SweepReport> onEnd;

  Sweep(Simulation run, MarkerScope scope, Consumer<SweepReport> onEnd) {
    super(run.world);
    this.sweep = new MarkerSweep(run.client("sweep"), run.workload.mode.settings(), scope, this);
    this.onEnd = onEnd;
  }

  @Override
  long step() {
    long timerNanos = sweep.advance();
    if (sweep.isDone()) {
      end();
      world.log(() -> "sweep ends with " + sweep.result());
      onEnd.accept(sweep.result());
    }
    return timerNanos;
  }
}
