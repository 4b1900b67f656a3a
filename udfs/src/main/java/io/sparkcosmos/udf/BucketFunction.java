package io.sparkcosmos.udf;

import io.sparkcosmos.core.error.ConnectorException;
import io.sparkcosmos.core.key.HashSpace;
import io.sparkcosmos.core.key.KeyDefinition;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.connector.catalog.functions.ScalarFunction;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;

/** The bound form of feed_bucket. */
record BucketFunction(KeyArguments arguments) implements ScalarFunction<Integer> {
  @Override
  public Integer produceResult(InternalRow row) {
    KeyDefinition definition = arguments.definition(row);
    return HashSpace.of(definition)
        .sliceOf(definition.effectiveKey(arguments.key(row)), count(row));
  }

  private static int count(InternalRow row) {
    long count = row.isNullAt(0) ? 0 : row.getLong(0);
    if (count < 1 || count > Integer.MAX_VALUE) {
      throw new ConnectorException(
          "The count of feed_bucket must be from 1 to "
              + Integer.MAX_VALUE
              + ", but is "
              + (row.isNullAt(0) ? "NULL" : count)
              + ".");
    }
    return (int) count;
  }

  @Override
  public DataType[] inputTypes() {
    DataType[] types = arguments.types();
    types[0] = DataTypes.LongType;
    return types;
  }

  @Override
  public DataType resultType() {
    return DataTypes.IntegerType;
  }

  @Override
  public boolean isResultNullable() {
    return false;
  }

  @Override
  public String name() {
    return KeyFunction.FEED_BUCKET.sqlName();
  }

  @Override
  public String canonicalName() {
    return "cosmos." + name();
  }

  @Override
  public String toString() {
    return name();
  }
}
