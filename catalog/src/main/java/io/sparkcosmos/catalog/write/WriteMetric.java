package io.sparkcosmos.catalog.write;

import io.sparkcosmos.writer.WriteTally;
import java.util.function.ToLongFunction;
import org.apache.spark.sql.connector.metric.CustomSumMetric;
import org.apache.spark.sql.connector.metric.CustomTaskMetric;

/** One figure of a write, summed over its tasks. */
abstract class WriteMetric extends CustomSumMetric {
  private final String name;
  private final String description;
  private final ToLongFunction<WriteTally> value;

  WriteMetric(String name, String description, ToLongFunction<WriteTally> value) {
    this.name = name;
    this.description = description;
    this.value = value;
  }

  @Override
  public String name() {
    return name;
  }

  @Override
  public String description() {
    return description;
  }

  CustomTaskMetric reading(WriteTally tally) {
    return new Reading(name, value.applyAsLong(tally));
  }

  private record Reading(String name, long value) implements CustomTaskMetric {}
}
