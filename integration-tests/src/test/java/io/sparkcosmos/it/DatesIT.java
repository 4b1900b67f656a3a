package io.sparkcosmos.it;

import static org.assertj.core.api.Assertions.assertThat;

import io.sparkcosmos.emulator.RequestKind;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class DatesIT extends SqlTest {
  private static final String INSERT =
      "INSERT INTO t VALUES ('a', TIMESTAMP'2026-01-01 00:00:00.123')";

  @BeforeEach
  void createTable() {
    sql("CREATE TABLE t (id STRING, seen TIMESTAMP) USING cosmos.oltp");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          inclusionMode=Always | "2026-01-01T00:00:00.123000Z"
          dateTimeConversionMode=Default | 1767225600123000
          dateTimeConversionMode=AlwaysEpochMilliseconds | 1767225600123
          dateTimeColumns=seen=EpochMilliseconds | 1767225600123
          """)
  void theFormGovernsReadsAndWrites(String option, String stored) {
    sql("SET spark.cosmos.serialization." + option);
    sql(INSERT);

    assertThat(documents("t")).containsExactly("{\"id\":\"a\",\"seen\":" + stored + "}");
    assertThat(rows("SELECT string(seen) FROM t WHERE seen > TIMESTAMP'2026-01-01 00:00:00'"))
        .containsExactly("2026-01-01 00:00:00.123");
  }

  @Test
  void textIsNotMixedIntoNumbersUnlessAskedFor() {
    put("t", "{'id':'old','seen':1767225600123}");

    failure(INSERT).contains("hold numbers", "seen=EpochMilliseconds");
    failure("SELECT seen FROM t").contains("seen=EpochMilliseconds");
    assertThat(documents("t")).hasSize(1);

    sql("SET spark.cosmos.serialization.dateTimeConversionMode=Iso");
    sql(INSERT);
    assertThat(documents("t")).hasSize(2);
  }

  @Test
  void numbersAreFoundInsideArraysAndMaps() {
    sql("CREATE TABLE u (id STRING, `a\"b` ARRAY<STRUCT<m: MAP<STRING, DATE>>>) USING cosmos.oltp");
    put("u", "{\"id\":\"old\",\"a\\\"b\":[{},{\"m\":{\"k\":20454}}]}");

    failure("INSERT INTO u VALUES ('a', NULL)").contains("hold numbers", "`a\"b`.m=Epoch");
  }

  @Test
  void theCheckIsMadeOnceAndOnlyForDates() {
    sql("CREATE TABLE plain (id STRING, n INT) USING cosmos.oltp");
    sql("INSERT INTO plain VALUES ('a', 1)");
    assertThat(requests(RequestKind.QUERY)).isEmpty();

    sql(INSERT);
    sql(INSERT);
    assertThat(requests(RequestKind.QUERY))
        .extracting(request -> request.rangeId())
        .containsExactlyInAnyOrder("0", "1", "2", "3");
  }
}
