package io.sparkcosmos.catalog.read;

import io.sparkcosmos.core.client.Query;
import io.sparkcosmos.core.key.FeedRange;
import java.io.Serializable;
import java.util.List;
import org.apache.spark.sql.connector.read.InputPartition;

/** What one Spark task reads: queries over ranges that do not overlap, one after another. */
record ScanTask(List<Read> reads) implements InputPartition {
  record Read(FeedRange range, Query query) implements Serializable {}
}
