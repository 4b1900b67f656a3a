package io.sparkcosmos.core.option;

/** How Spark's values and JSON's map onto each other. */
public final class ValueOptions {
  private ValueOptions() {}
}
