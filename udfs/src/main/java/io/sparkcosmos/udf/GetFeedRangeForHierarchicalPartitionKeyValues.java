package io.sparkcosmos.udf;

import org.apache.spark.sql.api.java.UDF2;
import org.jspecify.annotations.Nullable;

/** The feed range of a key, or a prefix of one, given as the text of a JSON array. */
public final class GetFeedRangeForHierarchicalPartitionKeyValues
    implements UDF2<String, String, String> {
  private final LastDefinition lastDefinition = new LastDefinition();

  @Override
  public String call(@Nullable String definition, @Nullable String levels) {
    return lastDefinition.parse(definition).feedRange(KeyValues.ofJsonArray(levels)).toString();
  }
}
