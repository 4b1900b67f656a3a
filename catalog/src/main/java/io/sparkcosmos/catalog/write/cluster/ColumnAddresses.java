package io.sparkcosmos.catalog.write.cluster;

import io.sparkcosmos.catalog.codec.RowLocator;
import io.sparkcosmos.catalog.target.Target;
import io.sparkcosmos.core.key.PartitionKey;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;

/** Rows that name their documents by id and key columns, or by raw bodies. */
record ColumnAddresses(Target target, StructType columns) implements Addresses {
  @Override
  public Finder open() {
    RowLocator locator = new RowLocator(target, columns);
    return new Finder() {
      @Override
      public @Nullable String id(InternalRow row) {
        return locator.findId(row);
      }

      @Override
      public @Nullable PartitionKey key(InternalRow row) {
        return locator.findKey(row);
      }
    };
  }
}
