package io.sparkcosmos.core.budget;

import io.sparkcosmos.core.client.ContainerClient;
import io.sparkcosmos.core.client.Futures;
import io.sparkcosmos.core.client.ServiceException;
import io.sparkcosmos.core.client.Status;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Where one JVM's requests queue for a budget, first come, first served. Each is paid for before it
 * leaves, at its likely charge, and the difference is settled on its reply. Only what the queue
 * needs is leased, so an idle JVM withholds nothing from a busy one.
 */
public final class Gate {
  /** The answer to a request that was never sent. The SDK has the same code for its own limiter. */
  public static final Status UNSENT = new Status(429, 10003);

  /** Callers keep deadlines of their own, so they must hear back, and decide whether to go on. */
  static final Duration LONGEST_WAIT = Duration.ofSeconds(20);

  private static final Duration SWEEP_INTERVAL = Duration.ofSeconds(1);
  private static final double SLICE_SECONDS = 0.04;

  /** A request let through; a probe is one whose price was a guess. */
  record Admission(double estimate, boolean isProbe) {}

  final Prices prices = new Prices();
  final double sliceUnits;

  private final Budget budget;
  private final double unitsPerSecond;
  private final Ticker ticker;
  private final Deque<Ticket<?>> queue = new ArrayDeque<>();
  private double credit;
  private double unitsInFlight;
  private int requestsInFlight;
  private boolean probing;
  private boolean leasing;
  private boolean sweeping;
  private boolean advancing;

  public Gate(Budget budget, double unitsPerSecond, Ticker ticker) {
    this.budget = budget;
    this.unitsPerSecond = unitsPerSecond;
    this.sliceUnits = unitsPerSecond * SLICE_SECONDS;
    this.ticker = ticker;
  }

  /** The client, held to this gate's budget. To hold it to several, pass it through each gate. */
  public ContainerClient around(ContainerClient client) {
    return new BudgetedClient(client, this);
  }

  long nowNanos() {
    return ticker.nowNanos();
  }

  <T> CompletableFuture<T> enter(Ticket<T> ticket) {
    synchronized (this) {
      queue.addLast(ticket);
    }
    advance();
    return ticket.result;
  }

  /** A call that has more to send keeps its turn, after the one that a lease is under way for. */
  synchronized void resume(Ticket<?> ticket) {
    Ticket<?> paidFor = leasing ? queue.poll() : null;
    queue.addFirst(ticket);
    if (paidFor != null) {
      queue.addFirst(paidFor);
    }
  }

  void settle(Admission admission, double charge) {
    synchronized (this) {
      double refund = admission.estimate() - charge;
      // Every JVM guesses high at the start, and their refunds together would make a burst.
      credit += admission.isProbe() ? Math.min(0, refund) : refund;
      unitsInFlight -= admission.estimate();
      requestsInFlight--;
      probing &= !admission.isProbe();
    }
    advance();
  }

  ServiceException unsent() {
    return new ServiceException(
        "The request is still waiting for its share of %.0f RU/s. Raise the target throughput, or run fewer tasks at once."
            .formatted(unitsPerSecond),
        UNSENT,
        Duration.ZERO);
  }

  /** One thread at a time decides under the lock and acts outside it, until nothing is due. */
  private void advance() {
    Runnable step;
    synchronized (this) {
      if (advancing) {
        return;
      }
      step = nextStep();
    }
    while (step != null) {
      step.run();
      step = nextStep();
    }
  }

  private synchronized @Nullable Runnable nextStep() {
    Runnable step = decide();
    advancing = step != null;
    return step;
  }

  private @Nullable Runnable decide() {
    while (!queue.isEmpty() && queue.element().result.isDone()) {
      queue.remove();
    }
    Ticket<?> head = queue.peek();
    if (head == null) {
      // Refunds must not pile up into a burst, and a debt must hold back the other JVMs.
      credit = Math.min(credit, sliceUnits);
      return credit < 0 ? leaseStep(-credit) : null;
    }
    if (isOverdue(head)) {
      queue.remove();
      return () -> head.refuse(unsent());
    }
    if (!sweeping) {
      sweeping = true;
      ticker.after(SWEEP_INTERVAL, this::sweep);
    }
    double estimate = head.estimate();
    boolean isProbe = !head.isPriced();
    // Requests held up on their way would reach the service all at once.
    boolean isCrowded = requestsInFlight > 0 && unitsInFlight + estimate > unitsPerSecond;
    if (isCrowded || (isProbe && probing)) {
      return null;
    }
    if (credit < estimate) {
      return leaseStep(demand() - credit);
    }
    queue.remove();
    credit -= estimate;
    unitsInFlight += estimate;
    requestsInFlight++;
    probing |= isProbe;
    return () -> head.send(new Admission(estimate, isProbe));
  }

  /**
   * Small requests share a lease. It covers only whole ones: credit that waited in many JVMs for
   * its last few units would be spent all at once.
   */
  private double demand() {
    double units = 0;
    for (Ticket<?> ticket : queue) {
      double more = ticket.estimate();
      if (units > 0 && units + more > sliceUnits) {
        break;
      }
      units += more;
    }
    return units;
  }

  private @Nullable Runnable leaseStep(double shortfall) {
    if (leasing) {
      return null;
    }
    leasing = true;
    // Whole hundredths, so that rounding never leaves a crumb to be leased by itself.
    double units = Math.ceil(shortfall * 100 + 0.5) / 100;
    return () -> {
      var unused =
          CompletableFuture.completedFuture(units)
              .thenCompose(budget::lease)
              .whenComplete(
                  (wait, failure) -> {
                    if (failure == null) {
                      ticker.after(wait, () -> leased(units));
                    } else {
                      leaseFailed(Futures.unwrap(failure));
                    }
                  });
    };
  }

  private void leased(double units) {
    synchronized (this) {
      leasing = false;
      credit += units;
    }
    advance();
  }

  /** Without a budget nothing may be sent. A debt stays, and is leased with the next request. */
  private void leaseFailed(Throwable failure) {
    refuse(ticket -> true, () -> failure);
    ticker.after(SWEEP_INTERVAL, this::leaseAgain);
  }

  private void leaseAgain() {
    synchronized (this) {
      leasing = false;
      if (queue.isEmpty()) {
        return;
      }
    }
    advance();
  }

  private void sweep() {
    synchronized (this) {
      sweeping = false;
    }
    refuse(ticket -> ticket.result.isDone() || isOverdue(ticket), this::unsent);
    advance();
  }

  private boolean isOverdue(Ticket<?> ticket) {
    return ticker.nowNanos() - ticket.arrivalNanos > LONGEST_WAIT.toNanos();
  }

  private void refuse(Predicate<Ticket<?>> which, Supplier<Throwable> reason) {
    List<Ticket<?>> refused = new ArrayList<>();
    synchronized (this) {
      queue.removeIf(ticket -> which.test(ticket) && refused.add(ticket));
    }
    refused.forEach(ticket -> ticket.refuse(reason.get()));
  }
}
