package io.sparkcosmos.udf;

import io.sparkcosmos.core.error.ConnectorException;
import io.sparkcosmos.core.key.FeedRange;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.spark.sql.api.java.UDF3;
import org.jspecify.annotations.Nullable;

/** The first of the given feed ranges that holds a key, or any key with a prefix. */
public final class GetOverlappingFeedRange implements UDF3<String, Object, Object, String> {
  private record Parsed(List<?> texts, List<FeedRange> ranges) {}

  private final GetFeedRangeForPartitionKeyValue keyRange = new GetFeedRangeForPartitionKeyValue();
  private transient @Nullable Parsed last;

  /** The ranges are an array of strings: Spark's, or Java's in a direct call. */
  @Override
  public String call(@Nullable String definition, @Nullable Object value, @Nullable Object ranges) {
    FeedRange wanted = keyRange.range(definition, value);
    for (FeedRange range : parse(texts(ranges))) {
      if (range.intersect(wanted).isPresent()) {
        return range.toString();
      }
    }
    throw new ConnectorException(
        "None of the given feed ranges holds the key "
            + value
            + ", whose range is "
            + wanted
            + ". Pass ranges that cover the container, such as those of its feed_ranges table.");
  }

  private List<FeedRange> parse(List<?> texts) {
    Parsed parsed = last;
    if (parsed == null || !parsed.texts.equals(texts)) {
      parsed =
          new Parsed(texts, texts.stream().map(String::valueOf).map(FeedRange::parse).toList());
      last = parsed;
    }
    return parsed.ranges;
  }

  private static List<?> texts(@Nullable Object ranges) {
    if (ranges instanceof scala.collection.Seq<?> sequence) {
      return IntStream.range(0, sequence.size()).mapToObj(sequence::apply).toList();
    }
    if (ranges instanceof Object[] array) {
      return Arrays.asList(array.clone());
    }
    throw new ConnectorException(
        "The feed ranges must be an array of strings, such as array('-1F', '1F-FF'), but are "
            + ranges
            + ".");
  }
}
