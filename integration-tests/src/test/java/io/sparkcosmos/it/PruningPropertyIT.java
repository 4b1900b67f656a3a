package io.sparkcosmos.it;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import io.sparkcosmos.emulator.query.CrossTypeEquality;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Random filters over keys of every kind give what Spark finds in a full copy of the rows. */
class PruningPropertyIT extends ScanTest {
  private static final String LONG = "x".repeat(99);
  private static final int FILTERS_PER_TYPE = Integer.getInteger("pruning.filters", 8);
  private static final List<String> STORED =
      List.of(
          "5",
          "5.0",
          "'5'",
          "'5.0'",
          "0",
          "-0.0",
          "'0'",
          "0.1",
          "'0.1'",
          "1e21",
          "true",
          "false",
          "'true'",
          "null",
          "'null'",
          "''",
          "'a'",
          "'A'",
          "'NaN'",
          "'2026-01-01'",
          "'2026-01-01T00:00:00Z'",
          "'" + LONG + "ya'",
          "'" + LONG + "yb'",
          "'" + LONG + "😀'",
          "absent");
  private static final Map<String, List<String>> LITERALS =
      new TreeMap<>(
          Map.of(
              "STRING",
                  List.of(
                      "5",
                      "5.0",
                      "0",
                      "-0.0",
                      "0.1",
                      "1E+21",
                      "true",
                      "null",
                      "",
                      "a",
                      "NaN",
                      LONG + "ya",
                      LONG + "😀"),
              "INT", List.of("5", "0", "7"),
              "DOUBLE", List.of("5", "0", "-0.0", "0.1", "1e21", "NaN"),
              "FLOAT", List.of("5", "0.1"),
              "DECIMAL(10,2)", List.of("5", "0", "0.10"),
              "BOOLEAN", List.of("true", "false"),
              "DATE", List.of("2026-01-01")));

  @ParameterizedTest
  @ValueSource(strings = {V1, V2, LEVELS})
  void pruningNeverChangesTheRows(String definition) {
    Random random = new Random(definition.hashCode());
    container(
        "t",
        definition,
        4,
        IntStream.range(0, 400).mapToObj(i -> document(i, random)).toArray(String[]::new));
    int rowsFound = 0;
    int narrowed = 0;
    for (String type : LITERALS.keySet()) {
      Dataset<Row> table =
          read(
              "id STRING, pk " + type + ", b " + type + ", c " + type,
              "read.schemaConversionMode",
              "Relaxed",
              RANGE_FILTER,
              random.nextBoolean() ? "-FF" : "-05C1D0,05C1E0-0A,10-18,1C-30,38-FF");
      Dataset<Row> copy = spark.createDataFrame(table.collectAsList(), table.schema());
      int size = copy.collectAsList().size();
      for (int i = 0; i < FILTERS_PER_TYPE; i++) {
        emulator.crossTypeEquality(
            database, "t", pick(List.of(CrossTypeEquality.values()), random));
        String filter = filter(type, 2, random);
        clearRequests();
        List<String> found = ids(table.where(filter));
        assertThat(found)
            .as("%s as %s", filter, type)
            .containsExactlyInAnyOrderElementsOf(ids(copy.where(filter)));
        rowsFound += found.size();
        narrowed += !found.isEmpty() && documentsSent() < size ? 1 : 0;
      }
    }
    assertThat(rowsFound).isPositive();
    assertThat(narrowed)
        .as("filters that found rows without reading all")
        .isGreaterThan(FILTERS_PER_TYPE);
  }

  private static String document(int number, Random random) {
    StringBuilder json = new StringBuilder("{'id':'d" + number + "'");
    for (String name : List.of("pk", "b", "c")) {
      String value = pick(STORED, random);
      json.append(value.equals("absent") ? "" : ",'" + name + "':" + value);
    }
    return json + "}";
  }

  private static String filter(String type, int depth, Random random) {
    if (depth > 0 && random.nextInt(3) > 0) {
      return "("
          + filter(type, depth - 1, random)
          + pick(List.of(" AND ", " OR "), random)
          + filter(type, depth - 1, random)
          + ")";
    }
    String column = pick(List.of("pk", "pk", "pk", "pk", "b", "b", "c"), random);
    return switch (random.nextInt(10)) {
      case 0 -> column + " <=> NULL";
      case 1 -> "NOT " + column + " = " + literal(type, random);
      case 2, 3 -> column + " <=> " + literal(type, random);
      case 4, 5 -> column + " = " + literal(type, random);
      default ->
          Stream.generate(() -> literal(type, random))
              .limit(2 + random.nextInt(5))
              .collect(joining(", ", column + " IN (", ")"));
    };
  }

  private static String literal(String type, Random random) {
    return "CAST('" + pick(LITERALS.get(type), random) + "' AS " + type + ")";
  }

  private static <T> T pick(List<T> choices, Random random) {
    return choices.get(random.nextInt(choices.size()));
  }
}
