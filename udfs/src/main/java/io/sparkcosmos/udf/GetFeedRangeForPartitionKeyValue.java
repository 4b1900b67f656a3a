package io.sparkcosmos.udf;

import io.sparkcosmos.core.key.FeedRange;
import io.sparkcosmos.core.key.KeyDefinition;
import io.sparkcosmos.core.key.PartitionKey;
import org.apache.spark.sql.api.java.UDF2;
import org.jspecify.annotations.Nullable;

/** The feed range of one key. A hierarchical key is the text of a JSON array. */
public final class GetFeedRangeForPartitionKeyValue implements UDF2<String, Object, String> {
  private final LastDefinition lastDefinition = new LastDefinition();

  @Override
  public String call(@Nullable String definition, @Nullable Object value) {
    return range(definition, value).toString();
  }

  FeedRange range(@Nullable String definition, @Nullable Object value) {
    KeyDefinition parsed = lastDefinition.parse(definition);
    return parsed.feedRange(KeyValues.orJsonArray(parsed, PartitionKey.of(KeyValues.of(value))));
  }
}
