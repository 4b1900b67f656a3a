package io.sparkcosmos.it;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import io.sparkcosmos.emulator.RequestKind;
import io.sparkcosmos.udf.GetFeedRangeForPartitionKeyValue;
import java.util.Map;
import java.util.stream.IntStream;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.functions;
import org.apache.spark.sql.types.DataTypes;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class FeedRangeFilterIT extends ScanTest {
  private final GetFeedRangeForPartitionKeyValue rangeOf = new GetFeedRangeForPartitionKeyValue();

  @ParameterizedTest
  @ValueSource(strings = {V1, V2})
  void oneKeysRangeIsOnePartitionWithoutSampling(String definition) {
    container("t", definition, 4, numbered(50));
    spark.udf().register("GetFeedRange", rangeOf, DataTypes.StringType);
    String range = rows("SELECT GetFeedRange('" + definition + "', 'k7')").get(0);
    Dataset<Row> result = read("id STRING, n INT", RANGE_FILTER, range, STRATEGY, "Restrictive");
    assertThat(result.rdd().getNumPartitions()).isEqualTo(1);
    assertThat(rows(result)).containsExactly("d7|7");
    assertThat(queries()).hasSize(1);
    assertThat(documentsSent()).isEqualTo(1);
    assertThat(requests(RequestKind.QUERY_PLAN)).isEmpty();
  }

  @Test
  void overlappingRangesAreReadOnce() {
    container("t", V2, 4, numbered(50));
    String ranges = "-20, 10-30,10-30,30-ff," + rangeOf.call(V2, "k7");
    assertThat(ids(read("id STRING", RANGE_FILTER, ranges))).hasSize(50).doesNotHaveDuplicates();
    assertThat(queries()).hasSize(4);
  }

  @Test
  void rangesInOnePartitionShareATask() {
    container("t", V2, 2, numbered(50));
    Dataset<Row> result = read("n INT", RANGE_FILTER, rangesOfFirstKeys(20));
    assertThat(tasks(result)).isEqualTo(2);
    assertThat(rows(result))
        .containsExactlyInAnyOrderElementsOf(
            IntStream.range(0, 20).mapToObj(String::valueOf).toList());
    assertThat(documentsSent()).isEqualTo(20);
  }

  @Test
  void rangesShareAQueryWhenTheirKeysAreKnown() {
    container("t", V2, 2, numbered(50));
    Object[] keys = IntStream.range(5, 50).mapToObj(i -> "k" + i).toArray();
    Dataset<Row> table = read("id STRING, pk STRING", RANGE_FILTER, rangesOfFirstKeys(20));
    assertThat(ids(table.where(functions.col("pk").isin(keys))))
        .hasSize(15)
        .doesNotHaveDuplicates();
    assertThat(queries()).hasSize(2);
  }

  @Test
  void aSharedQueryNeverReachesOutsideTheRanges() {
    container("t", V2, 1, numbered(50));
    put("t", "{'id':'null','pk':null}", "{'id':'absent'}");
    Object[] keys = IntStream.range(0, 50).mapToObj(i -> "k" + i).toArray();
    Dataset<Row> table =
        read(
            "id STRING, pk STRING",
            RANGE_FILTER,
            rangesOfFirstKeys(50) + "," + rangeOf.call(V2, null));
    assertThat(ids(table.where(functions.col("pk").isin(keys).or(functions.col("pk").isNull()))))
        .hasSize(51)
        .doesNotContain("absent");
  }

  @ParameterizedTest
  @ValueSource(strings = {V1, V2, LEVELS})
  void strategiesCutPartitionsIntoTasks(String definition) {
    container("t", definition, 2, numbered(60));
    Map<Integer, Dataset<Row>> byTasks =
        Map.of(
            2, read("id STRING", STRATEGY, "Custom", "partitioning.targetedCount", "1"),
            7, read("id STRING", STRATEGY, "custom", "partitioning.targetedCount", "7"),
            4, read("id STRING", STRATEGY, "Aggressive"));
    byTasks.forEach(
        (count, result) -> {
          assertThat(tasks(result)).isEqualTo(count);
          assertThat(ids(result)).hasSize(60).doesNotHaveDuplicates();
        });
  }

  @Test
  void refusesIncompleteOptions() {
    container("t", V2, 1);
    failure(() -> ids(read("id STRING", STRATEGY, "Custom")))
        .contains("Set the option spark.cosmos.partitioning.targetedCount");
    failure(() -> ids(read("id STRING", RANGE_FILTER, " "))).contains("one or more feed ranges");
    failure(() -> ids(read("id STRING", RANGE_FILTER, "FF-00"))).contains("is not a feed range");
  }

  private String rangesOfFirstKeys(int count) {
    return IntStream.range(0, count).mapToObj(i -> rangeOf.call(V2, "k" + i)).collect(joining(","));
  }
}
