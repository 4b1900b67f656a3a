package io.sparkcosmos.benchmark.measure;

import java.util.Locale;

/** Who does a scenario's work. */
public enum Contender {
  PRODUCT,
  BASELINE,
  FLOOR;

  public String label() {
    return name().toLowerCase(Locale.ROOT);
  }
}
