package io.sparkcosmos.udf;

import org.apache.spark.sql.api.java.UDF1;
import org.jspecify.annotations.Nullable;

/** The text that names a partition key to {@code readManyByPartitionKeys}. */
public final class GetCosmosPartitionKeyValue implements UDF1<Object, String> {
  @Override
  public String call(@Nullable Object key) {
    return new Identity(null, Identity.keyOf(key)).toString();
  }
}
