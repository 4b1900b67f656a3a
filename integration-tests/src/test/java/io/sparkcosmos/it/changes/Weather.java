package io.sparkcosmos.it.changes;

import io.sparkcosmos.emulator.Fault;
import io.sparkcosmos.emulator.Faults;
import io.sparkcosmos.emulator.When;
import io.sparkcosmos.it.Dice;
import java.time.Duration;

/** What goes wrong with a statement's requests. */
enum Weather {
  CALM,
  LOST_REPLIES,
  THROTTLING,
  LATE_REQUESTS,
  SPLIT,
  /** The session allows one attempt for each row, so that a lost reply ends its task. */
  TASK_RETRY;

  /** Whether the service may get two copies of a change. */
  boolean makesTwins() {
    return this == LOST_REPLIES || this == LATE_REQUESTS || this == TASK_RETRY;
  }

  void start(Faults faults, Dice dice) {
    When some = When.writes().after(dice.below(2));
    switch (this) {
      case CALM -> {}
      case LOST_REPLIES ->
          faults
              .on(some.once(), Fault.dropReply())
              .on(When.writes().every(3).times(2), Fault.failAfterCommit(503));
      case THROTTLING ->
          faults.on(When.operations().every(3).times(4), Fault.throttle(Duration.ofMillis(5)));
      case LATE_REQUESTS -> faults.on(some.times(2), Fault.landLate(1 + dice.below(6)));
      case SPLIT -> faults.on(some.once(), Fault.split());
      case TASK_RETRY -> faults.on(some.once(), Fault.dropReply());
    }
  }
}
