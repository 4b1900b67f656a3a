package io.sparkcosmos.core.option;

/** How rows are written. */
public final class WriteOptions {
  private WriteOptions() {}
}
