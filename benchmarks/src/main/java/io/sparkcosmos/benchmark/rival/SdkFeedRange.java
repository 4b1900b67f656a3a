package io.sparkcosmos.benchmark.rival;

import com.azure.cosmos.implementation.DocumentCollection;
import com.azure.cosmos.implementation.feedranges.FeedRangeInternal;
import com.azure.cosmos.implementation.routing.PartitionKeyInternal;
import com.azure.cosmos.implementation.routing.PartitionKeyInternalHelper;
import com.azure.cosmos.implementation.routing.Range;
import com.azure.cosmos.models.PartitionKeyDefinition;
import org.apache.spark.sql.api.java.UDF2;

/** Parses a key's definition and has the SDK hash a value, for each row. */
public final class SdkFeedRange implements UDF2<String, String, String> {
  @Override
  public String call(String definitionJson, String value) {
    // The one public way from a definition's text to its object.
    PartitionKeyDefinition definition =
        new DocumentCollection("{\"partitionKey\":" + definitionJson + "}").getPartitionKey();
    String effectiveKey =
        PartitionKeyInternalHelper.getEffectivePartitionKeyString(
            PartitionKeyInternal.fromObjectArray(new Object[] {value}, true), definition);
    Range<String> range = FeedRangeInternal.normalizeRange(Range.getPointRange(effectiveKey));
    return range.getMin() + "-" + range.getMax();
  }
}
