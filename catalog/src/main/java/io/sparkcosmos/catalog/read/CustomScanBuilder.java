package io.sparkcosmos.catalog.read;

import io.sparkcosmos.catalog.query.UserQuery;
import io.sparkcosmos.catalog.target.Target;
import io.sparkcosmos.core.client.Query;
import java.util.List;
import org.apache.commons.lang3.StringUtils;
import org.apache.spark.sql.connector.read.Batch;
import org.apache.spark.sql.connector.read.InputPartition;
import org.apache.spark.sql.connector.read.PartitionReaderFactory;
import org.apache.spark.sql.connector.read.Scan;
import org.apache.spark.sql.connector.read.SupportsPushDownRequiredColumns;
import org.apache.spark.sql.types.StructType;

/** Reads the results of a user's query. It is sent as it is, so Spark applies all filters. */
public final class CustomScanBuilder implements SupportsPushDownRequiredColumns {
  private final Target target;
  private final Query query;
  private final StructType tableSchema;
  private StructType readSchema;

  public CustomScanBuilder(Target target, UserQuery query, StructType tableSchema) {
    this.target = target;
    this.query = query.query();
    this.tableSchema = tableSchema;
    this.readSchema = tableSchema;
  }

  @Override
  public void pruneColumns(StructType requiredSchema) {
    readSchema = requiredSchema;
  }

  @Override
  public Scan build() {
    return new CustomScan(target, query, tableSchema, readSchema);
  }

  private record CustomScan(
      Target target, Query query, StructType tableSchema, StructType readSchema)
      implements MeteredScan, Batch {
    private static final int MAX_DESCRIBED_LENGTH = 500;

    @Override
    public Batch toBatch() {
      return this;
    }

    @Override
    public InputPartition[] planInputPartitions() {
      return ScanRanges.of(target).stream()
          .map(range -> new ScanTask(List.of(new ScanTask.Read(range, query))))
          .toArray(InputPartition[]::new);
    }

    @Override
    public PartitionReaderFactory createReaderFactory() {
      return new ScanReader.Factory(target, tableSchema, readSchema, true);
    }

    @Override
    public String description() {
      return "CosmosCustomScan "
          + target
          + ", Query: "
          + StringUtils.abbreviate(query.text(), MAX_DESCRIBED_LENGTH);
    }
  }
}
