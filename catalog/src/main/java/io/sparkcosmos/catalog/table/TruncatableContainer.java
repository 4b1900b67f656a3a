package io.sparkcosmos.catalog.table;

import io.sparkcosmos.catalog.overwrite.Leftovers;
import io.sparkcosmos.catalog.statement.WriteIntent;
import io.sparkcosmos.catalog.target.ServerLimits;
import io.sparkcosmos.catalog.target.TableState;
import java.util.Map;
import java.util.function.Supplier;
import org.apache.spark.sql.connector.catalog.TruncatableTable;

/**
 * A table that TRUNCATE can empty. A DELETE's target is not one, or Spark would turn a DELETE
 * without a condition into a truncation, which knows neither transactions nor rivals' new versions.
 */
final class TruncatableContainer extends CosmosTable implements TruncatableTable {
  TruncatableContainer(TableState state, Supplier<Map<String, String>> describe) {
    super(state, describe);
  }

  /**
   * A DELETE through a temporary view still arrives here, and must not succeed while one of its
   * documents survives.
   */
  @Override
  public boolean truncateTable() {
    ServerLimits.refuseWrite("empty " + name());
    Leftovers.truncate(state().target(Map.of()), !WriteIntent.isTruncate());
    return true;
  }
}
