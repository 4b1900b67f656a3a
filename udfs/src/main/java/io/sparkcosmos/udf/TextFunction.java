package io.sparkcosmos.udf;

import io.sparkcosmos.core.key.KeyDefinition;
import io.sparkcosmos.core.key.PartitionKey;
import java.util.Objects;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.connector.catalog.functions.ScalarFunction;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.unsafe.types.UTF8String;
import org.jspecify.annotations.Nullable;

/** A bound function that gives a key's range or position. Public for Spark's generated code. */
public final class TextFunction implements ScalarFunction<UTF8String> {
  private final KeyFunction function;
  private final KeyArguments arguments;

  TextFunction(KeyFunction function, KeyArguments arguments) {
    this.function = function;
    this.arguments = arguments;
  }

  /** Spark finds this by name for the commonest call, and can then compile the whole stage. */
  public UTF8String invoke(@Nullable UTF8String definition, @Nullable UTF8String value) {
    return apply(arguments.definition(definition), PartitionKey.of(KeyValues.of(value)));
  }

  @Override
  public UTF8String produceResult(InternalRow row) {
    return apply(arguments.definition(row), arguments.key(row));
  }

  private UTF8String apply(KeyDefinition definition, PartitionKey given) {
    PartitionKey key =
        function == KeyFunction.MICROSOFT_FEED_RANGE
            ? KeyValues.orJsonArray(definition, given)
            : given;
    return UTF8String.fromString(
        function == KeyFunction.EFFECTIVE_KEY
            ? definition.effectiveKey(key)
            : definition.feedRange(key).toString());
  }

  @Override
  public DataType[] inputTypes() {
    return arguments.types();
  }

  @Override
  public DataType resultType() {
    return DataTypes.StringType;
  }

  @Override
  public boolean isResultNullable() {
    return false;
  }

  @Override
  public String name() {
    return function.sqlName();
  }

  @Override
  public String canonicalName() {
    return "cosmos." + name();
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof TextFunction that
        && function == that.function
        && arguments.equals(that.arguments);
  }

  @Override
  public int hashCode() {
    return Objects.hash(name(), arguments);
  }

  @Override
  public String toString() {
    return name();
  }
}
