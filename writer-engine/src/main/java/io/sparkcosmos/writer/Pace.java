package io.sparkcosmos.writer;

import java.util.EnumMap;
import java.util.Map;

/** When one task's next request to a partition may leave, and how large it may be. */
final class Pace {
  private static final double PRICE_GUESS = 10;

  private final Allotment allotment;

  /** The RU of an operation, as recent replies had it. */
  private final Map<Work.Route, Double> prices = new EnumMap<>(Work.Route.class);

  private int operationsInFlight;
  private long lastBooking;

  Pace(Allotment allotment) {
    this.allotment = allotment;
  }

  long readyNanos() {
    return allotment.readyNanos(operationsInFlight, lastBooking);
  }

  /** How many operations a shared request should hold at most. */
  int sliceOperations(Work.Route route, long nowNanos) {
    return (int) Math.max(1, allotment.sliceUnits(nowNanos) / price(route));
  }

  Allotment.Booking book(Work.Route route, int operations, long nowNanos) {
    Allotment.Booking booking = allotment.book(operations, operations * price(route), nowNanos);
    operationsInFlight += operations;
    lastBooking = booking.number();
    return booking;
  }

  void settle(Work.Route route, Allotment.Booking booking, Admission admission, long nowNanos) {
    operationsInFlight -= booking.operations();
    if (admission.served() > 0 && admission.charge() > 0) {
      prices.merge(
          route, admission.charge() / admission.served(), (known, seen) -> (3 * known + seen) / 4);
    }
    int uncut = route == Work.Route.TRANSACTION ? booking.operations() : 1;
    allotment.settle(booking, admission, uncut * price(route), nowNanos);
  }

  private double price(Work.Route route) {
    return prices.getOrDefault(route, PRICE_GUESS);
  }
}
