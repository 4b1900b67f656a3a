package io.sparkcosmos.it;

import static org.apache.spark.sql.functions.udf;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import io.sparkcosmos.emulator.LoggedRequest;
import io.sparkcosmos.emulator.RequestKind;
import java.util.List;
import org.apache.spark.sql.api.java.UDF1;
import org.apache.spark.sql.execution.CommandResultExec;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.types.DataTypes;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class InsertIT extends SqlTest {
  private static final String KEY = "{'paths':['/pk'],'kind':'Hash','version':2}";

  @BeforeEach
  void createTable() {
    container("t", KEY, 4);
    sql("ALTER TABLE t ADD COLUMNS (v STRING)");
    clearRequests();
  }

  @Test
  void aRowReplacesTheWholeDocumentWithItsIdAndKey() {
    put("t", "{'id':'a','pk':'x','old':1}", "{'id':'b','pk':'y','old':2}");

    sql("INSERT INTO t (id, pk, v) VALUES ('a', 'x', 'new')");

    assertThat(documents("t"))
        .containsExactly(
            json("{'id':'a','pk':'x','v':'new'}"), json("{'id':'b','pk':'y','old':2}"));
  }

  @Test
  void requestsAreFullAndASecondInsertMakesNoOthers() {
    insert("'first'", 1);
    clearRequests();

    insert("'v'", 5000);

    assertThat(documents("t")).hasSize(5000);
    assertThat(requests()).allMatch(request -> request.kind() == RequestKind.BULK);
    assertThat(requests())
        .filteredOn(request -> request.operations() < 100)
        .hasSizeLessThanOrEqualTo(4);
    assertThat(requests().stream().mapToInt(LoggedRequest::operations).sum()).isEqualTo(5000);
  }

  @ParameterizedTest
  @CsvSource({
    "write.bulk.enabled=false, 1",
    "write.bulk.maxBatchSize=5, 5",
    "write.bulk.maxPendingOperations=1, 1"
  })
  void optionsLimitTheRowsInARequest(String option, int most) {
    sql("SET spark.cosmos." + option);

    insert("'v'", 40);

    assertThat(documents("t")).hasSize(40);
    assertThat(requests(RequestKind.BULK).stream().mapToInt(LoggedRequest::operations).max())
        .hasValue(most);
  }

  @Test
  void noRequestPassesTwoMegabytesWhateverTheTarget() {
    sql("SET spark.cosmos.write.bulk.targetedPayloadSizeInBytes=50000000");

    sql(
        "INSERT INTO t (id, pk, v) SELECT string(id), 'x', repeat('é', 330000) FROM range(0, 6, 1, 1)");

    assertThat(requests(RequestKind.BULK))
        .hasSize(2)
        .allMatch(request -> request.requestBytes() < 2_000_000 && request.status() < 300);
  }

  @Test
  void theLaterOfTwoRowsWins() {
    sql("SET spark.cosmos.write.bulk.maxBatchSize=3");

    sql(
        "INSERT INTO t (id, pk, v) SELECT string(id % 50), 'x', string(id) FROM range(0, 5000, 1, 1)");

    assertThat(rows("SELECT count(*), min(int(v)), max(int(v)) FROM t"))
        .containsExactly("50|4950|4999");
  }

  @Test
  void splitsAndMergesDuringAnInsertLoseAndRepeatNothing() {
    String db = database;
    UDF1<Long, String> reshape =
        row -> {
          if (row == 1000 || row == 2000) {
            SharedSpark.emulator().split(db, "t");
          } else if (row == 2500) {
            SharedSpark.emulator().repartition(db, "t", 3);
          }
          return "v";
        };
    spark.udf().register("reshape", udf(reshape, DataTypes.StringType).asNondeterministic());
    sql("SET spark.cosmos.write.bulk.maxPendingOperations=400");

    insert("reshape(id)", 3000);

    assertThat(documents("t")).hasSize(3000);
    assertThat(requests(RequestKind.BULK)).anyMatch(request -> request.status() == 410);
    assertThat(
            requests(RequestKind.BULK).stream()
                .filter(request -> request.status() < 300)
                .mapToInt(LoggedRequest::operations)
                .sum())
        .isEqualTo(3000);
  }

  @Test
  void metricsCoverTheLastRequestsToo() {
    SparkPlan write =
        ((CommandResultExec)
                spark
                    .sql(
                        "INSERT INTO t (id, pk, v) SELECT string(id), string(id), 'v' FROM range(0, 250, 1, 2)")
                    .queryExecution()
                    .executedPlan())
            .commandPhysicalPlan();

    List<LoggedRequest> sent = requests(RequestKind.BULK);
    assertThat(write.metrics().apply("recordsWritten").value()).isEqualTo(250);
    assertThat(write.metrics().apply("writeRequests").value()).isEqualTo(sent.size());
    assertThat(write.metrics().apply("writeRequestUnits").value() / 100.0)
        .isPositive()
        .isCloseTo(sent.stream().mapToDouble(LoggedRequest::charge).sum(), within(0.1));
  }

  @Test
  void explainNamesTheTargetAndNoSecret() {
    assertThat(rows("EXPLAIN EXTENDED INSERT INTO t (id, pk, v) VALUES ('a', 'x', 'v')").get(0))
        .contains("CosmosWrite", database, "ItemOverwrite")
        .doesNotContain(emulator.key());
    assertThat(requests(RequestKind.BULK)).isEmpty();
  }

  private void insert(String value, int rows) {
    sql(
        "INSERT INTO t (id, pk, v) SELECT string(id), concat('k', id), %s FROM range(0, %d, 1, 1)"
            .formatted(value, rows));
  }
}
