package io.sparkcosmos.core.budget;

/** What one kind of work costs per unit of its weight, learnt from replies. */
final class Price {
  private static final double FALL = 0.25;

  private double units;
  private boolean known;

  Price(double guess) {
    this.units = guess;
  }

  synchronized double of(double weight) {
    return units * weight;
  }

  synchronized boolean isKnown() {
    return known;
  }

  /** Rises at once and falls slowly: too high a price is refunded, too low a one overshoots. */
  synchronized void learn(double charge, double weight) {
    if (weight > 0 && charge > 0) {
      double seen = charge / weight;
      units = !known || seen > units ? seen : units + FALL * (seen - units);
      known = true;
    }
  }
}
