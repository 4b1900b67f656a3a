package io.sparkcosmos.it.copy;

import io.sparkcosmos.emulator.CosmosEmulator;
import io.sparkcosmos.emulator.Fault;
import io.sparkcosmos.emulator.Faults;
import io.sparkcosmos.emulator.LoggedRequest;
import io.sparkcosmos.emulator.When;
import java.time.Duration;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.CompletableFuture;

/** What goes wrong with the requests of each run of a query. */
record Weather(CosmosEmulator emulator, String database, Random random, Set<String> reached) {
  static final List<String> CONTAINERS = List.of("source", "copy", "totals", "sunk");
  private static final Fault THROTTLE = Fault.throttle(Duration.ofMillis(2));

  /** Completes when a request has arrived whose reply will be held back until {@link #end}. */
  CompletableFuture<Void> stall(String container) {
    CompletableFuture<Void> arrived = new CompletableFuture<>();
    When when = requestsOf(container).after(random.nextInt(3)).once();
    faults(container)
        .on(when, Fault.after(() -> arrived.complete(null)))
        .on(when, Fault.stallReply());
    return arrived;
  }

  /**
   * A container splits only once in this way, as every split doubles the work.
   *
   * @param storm whether every fault comes among the first requests, so that none is left to luck
   */
  void begin(boolean storm) {
    for (String container : CONTAINERS) {
      When when = requestsOf(container);
      Faults faults = faults(container);
      When split = when.after(storm ? 0 : random.nextInt(6)).once();
      if (!reached.contains(container + " split")) {
        faults.on(split, Fault.split());
      }
      faults
          .on(when.after(storm ? 1 : random.nextInt(4)).once(), THROTTLE)
          .on(when.withProbability(0.1, random.nextLong()), THROTTLE)
          .on(when.after(storm ? 2 : random.nextInt(30)).once(), Fault.dropReply())
          .on(when.after(storm ? 3 : random.nextInt(6)).once(), Fault.failAfterCommit(503));
    }
    faults("totals")
        .on(When.batches().after(storm ? 4 : random.nextInt(30)).once(), Fault.landLate(8));
    faults("source")
        .on(When.batches().containing("__tbw:"), Fault.after(() -> reached.add("marker")));
  }

  void end() {
    for (String container : CONTAINERS) {
      faults(container).clear();
      for (LoggedRequest request : emulator.requests().all(database, container)) {
        request.faults().forEach(fault -> reached.add(container + " " + fault));
      }
    }
    emulator.requests().clear();
  }

  /** The application's writes are spared, so that its totals are beyond doubt. */
  private static When requestsOf(String container) {
    return container.equals("source") ? When.changeFeed() : When.writes();
  }

  private Faults faults(String container) {
    return emulator.faults(database, container);
  }
}
