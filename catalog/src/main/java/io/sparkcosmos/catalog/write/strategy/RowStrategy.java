package io.sparkcosmos.catalog.write.strategy;

import io.sparkcosmos.writer.Repetition;
import io.sparkcosmos.writer.RowChange;
import org.apache.spark.sql.catalyst.InternalRow;

/** What the rows of one write do to their documents. Compiled once per task, for one thread. */
public interface RowStrategy {
  /** Throws a {@link RejectedRowException} for a row that cannot be written as it is. */
  RowChange change(InternalRow row);

  /** The worst that repeating any row's change can do. */
  Repetition worst();

  /** Whether a conflict outside a transaction only skips its row. */
  default boolean skipsConflicts() {
    return false;
  }
}
