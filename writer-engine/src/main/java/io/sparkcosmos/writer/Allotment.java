package io.sparkcosmos.writer;

import java.time.Duration;

/**
 * The throughput that one executor's tasks take from one physical partition, as the time when their
 * next request is due. It only ever delays or shrinks requests, so no guarantee rests on it.
 */
final class Allotment {
  /** Unused time that is saved up, so that a busy thread or a change of tasks wastes nothing. */
  private static final long SLACK_NANOS = Duration.ofMillis(500).toNanos();

  private static final long HEAD_START_NANOS = Duration.ofMillis(25).toNanos();

  private static final long LONGEST_WAIT_NANOS = Duration.ofSeconds(5).toNanos();

  /** After so long without a request, the partition has saved up again and little else is known. */
  private static final long IDLE_NANOS = Duration.ofSeconds(3).toNanos();

  /**
   * A request that has left.
   *
   * @param units what it is expected to cost
   * @param slices the same in slices; 0 if it left without a limit
   * @param number counts the requests of all tasks
   */
  record Booking(int operations, double units, double slices, long number) {}

  private RateSearch search = new RateSearch();
  private long dueNanos;
  private long activeNanos;
  private long booked;

  Allotment(long nowNanos) {
    this.activeNanos = nowNanos;
  }

  synchronized boolean isIdleFor(long nanos, long nowNanos) {
    return nowNanos - Math.max(activeNanos, dueNanos) > nanos;
  }

  /**
   * When a task may send. The one that has waited longest is a moment ahead of the others.
   *
   * <p>Until the partition throttles, each task may have a full request in flight. More join it
   * only as fast as the largest partition could pay for them, for all that is in flight when the
   * throughput runs out is refused. A server that gives more than that is not held back.
   */
  synchronized long readyNanos(int operationsInFlight, long lastBooking) {
    boolean free =
        !search.isLimited()
            && (operationsInFlight < RequestSize.MAX_OPERATIONS
                || search.delivered() > 1.5 * RateSearch.PARTITION_LIMIT);
    return free ? 0 : dueNanos + HEAD_START_NANOS / (1 + booked - lastBooking);
  }

  /** The most RU that a request should cost, if its size can be chosen. */
  synchronized double sliceUnits(long nowNanos) {
    if (isIdleFor(IDLE_NANOS, nowNanos)) {
      search = new RateSearch();
    }
    return search.sliceUnits();
  }

  synchronized Booking book(int operations, double units, long nowNanos) {
    dueNanos = search.isLimited() ? Math.max(dueNanos, nowNanos - SLACK_NANOS) : nowNanos;
    postpone(units, nowNanos);
    return new Booking(operations, units, units / search.sliceUnits(), ++booked);
  }

  /**
   * Learns from a reply.
   *
   * @param workUnits the cost of the least that a request can hold
   */
  synchronized void settle(Booking booking, Admission admission, double workUnits, long nowNanos) {
    double served = (double) admission.served() / booking.operations();
    double refused = (double) admission.excess() / booking.operations();
    boolean paced = booking.slices() > 0 && search.isLimited();
    activeNanos = nowNanos;
    search.charged(admission.charge(), nowNanos);
    if (paced) {
      postpone(admission.charge() - booking.units() * served, nowNanos);
    }
    if (refused > 0 && paced) {
      search.refused(booking.slices() * refused, served > 0);
      search.keepMoving(workUnits, admission.retryAfter());
      // Whatever was saved up is gone.
      dueNanos = Math.max(dueNanos, nowNanos);
    } else if (refused > 0) {
      search.begin();
      search.keepMoving(workUnits, admission.retryAfter());
      dueNanos = nowNanos;
      postpone(search.sliceUnits(), nowNanos);
    } else if (served > 0 && paced) {
      search.served(booking.slices() * served);
    }
  }

  private void postpone(double units, long nowNanos) {
    double nanos = 1e9 * units / Math.min(search.rate(), RateSearch.PARTITION_LIMIT);
    dueNanos = (long) Math.min(dueNanos + nanos, (double) (nowNanos + LONGEST_WAIT_NANOS));
  }
}
