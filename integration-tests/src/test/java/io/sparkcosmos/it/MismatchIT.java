package io.sparkcosmos.it;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Arrays;
import java.util.List;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class MismatchIT extends SqlTest {
  @Test
  void strictFailsAndRelaxedGivesNullAndCounts() {
    sql("CREATE TABLE t (id STRING, qty INT) USING cosmos.oltp");
    put("t", "{'id':'a','qty':4}", "{'id':'b','qty':'four'}");

    failure("SELECT * FROM t").contains("document \"b\"", "qty is \"four\"");

    sql("SET spark.cosmos.read.schemaConversionMode=Relaxed");
    Dataset<Row> relaxed = spark.sql("SELECT id, qty, get_json_object(_rawBody, '$.qty') FROM t");
    assertThat(rows(relaxed)).containsExactlyInAnyOrder("a|4|4", "b|NULL|four");
    assertThat(
            relaxed
                .queryExecution()
                .executedPlan()
                .collectLeaves()
                .head()
                .metrics()
                .apply("mismatches")
                .value())
        .isEqualTo(1);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '^',
      textBlock =
          """
          v INT | 'v':'four' | four
          v INT | 'v':3000000000 | 3000000000
          v BIGINT | 'v':1.5 | 1.5
          v DECIMAL(4,2) | 'v':123.456 | 123.456
          v DATE | 'v':'soon' | soon
          v INTERVAL DAY | 'v':5 | 5
          v INT NOT NULL | 'v':null | NULL
          v STRUCT<a: INT> COMMENT "it's kept" | 'v':7 | 7
          v STRUCT<a: INT, `b.c`: INT> | 'v':{'a':1,'b.c':true} | [1,true]
          v STRUCT<a: ARRAY<INT>> | 'v':{'a':7} | [7]
          v ARRAY<INT> | 'v':[1,'x'] | [1, x]
          v ARRAY<STRUCT<a: INT, b: MAP<STRING, INT>>> | 'v':[{'a':1,'b':7}] | [[1,7]]
          `a``b c` ARRAY<INT> | 'a`b c':7 | 7
          `select` INT | 'select':'x' | x
          Qty INT | 'qty':4 | 4
          v STRUCT<orderno: INT> | 'v':{'orderNo':4} | [4]
          """)
  void thePrintedStatementsRepairTheTable(String column, String stored, String expected) {
    sql("CREATE TABLE `my-t` (id STRING, " + column + ", z INT) USING cosmos.oltp");
    put("my-t", "{'id':'a'," + stored + "}");
    List<String> before = documents("my-t");

    String message = failure("SELECT * FROM `my-t`").actual();
    String repair =
        message.lines().filter(line -> line.startsWith("ALTER")).findFirst().orElseThrow();
    Arrays.stream(repair.split(";", 0)).forEach(this::sql);

    assertThat(rows("SELECT * FROM `my-t`")).containsExactly("a|" + expected + "|NULL");
    assertThat(documents("my-t")).isEqualTo(before);
  }

  @Test
  void anInferredTableIsRepairedTooEvenInItsKey() {
    container("t", "{'paths':['/k'],'kind':'Hash','version':2}", 1, "{'id':'a','k':1}");
    sql("SELECT * FROM t");
    put("t", "{'id':'b','k':'x'}");

    String repair = "ALTER TABLE cosmos." + database + ".t ALTER COLUMN k TYPE STRING";
    assertThat(failure("SELECT * FROM t").actual().replace("`", "")).contains(repair);
    sql(repair);

    assertThat(rows("SELECT * FROM t WHERE k IN ('1', 'x')"))
        .containsExactlyInAnyOrder("a|1", "b|x");
  }

  @Test
  void withoutATableTheErrorSaysWhatToChangeInTheSchema() {
    container("t", "{'paths':['/id'],'kind':'Hash','version':2}", 1, "{'id':'a','qty':1.5}");

    failure(
            () ->
                spark
                    .read()
                    .schema("qty INT")
                    .format("cosmos.oltp")
                    .options(options("t"))
                    .load()
                    .collect())
        .contains("document \"a\"", "give qty the type DOUBLE in the schema")
        .doesNotContain("ALTER");
  }
}
