package io.sparkcosmos.it;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.sparkcosmos.emulator.CosmosEmulator;
import io.sparkcosmos.emulator.EmulatorSettings;
import io.sparkcosmos.emulator.RequestKind;
import java.nio.file.Path;
import java.util.Map;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Where options are set, and which place wins. */
class OptionsIT extends SqlTest {
  private static final String PAGE_SIZE = "spark.cosmos.read.maxItemCount";
  private static final String KEY = "{\"paths\":[\"/id\"],\"kind\":\"Hash\",\"version\":2}";

  private long pages(Supplier<Dataset<Row>> table) {
    Dataset<Row> rows = table.get();
    emulator.requests().clear();
    assertThat(rows.collectAsList()).hasSize(11);
    return requests().stream().filter(request -> request.kind() == RequestKind.QUERY).count();
  }

  @Test
  void statementOverSessionOverTableOverCatalog() {
    container(
        "t",
        KEY,
        1,
        IntStream.range(0, 11).mapToObj(i -> "{'id':'" + i + "'}").toArray(String[]::new));
    spark.conf().set("spark.sql.catalog.paged", "io.sparkcosmos.catalog.CosmosCatalog");
    Map.of(
            "spark.cosmos.accountEndpoint",
            emulator.endpoint().toString(),
            "spark.cosmos.accountKey",
            emulator.key(),
            PAGE_SIZE,
            "6")
        .forEach((name, value) -> spark.conf().set("spark.sql.catalog.paged." + name, value));
    String table = "paged." + database + ".t";

    assertThat(pages(() -> spark.table(table))).isEqualTo(2);
    sql("ALTER TABLE " + table + " SET TBLPROPERTIES ('" + PAGE_SIZE + "' = 4)");
    assertThat(pages(() -> spark.table(table))).isEqualTo(3);
    sql("SET spark.cosmos.READ.maxitemcount = 3");
    assertThat(pages(() -> spark.table(table))).isEqualTo(4);
    assertThat(pages(() -> spark.read().option(PAGE_SIZE, " 2 ").table(table))).isEqualTo(6);
  }

  @Test
  void setTakesAValueInQuotes(@TempDir Path folder) {
    container("t", KEY, 1, "{'id':'a','n':1}");
    sql("SET spark.cosmos.write.strategy = \"ItemAppend\"");
    sql("SET spark.cosmos.write.quarantine.path = '" + folder + "'");

    sql("INSERT INTO t SELECT * FROM VALUES ('a', 2), ('a/b', 3) AS v(id, n)");

    assertThat(rows("SELECT id, n FROM t")).containsExactly("a|1");
    assertThat(folder).isDirectoryContaining("glob:**/rejected-*.jsonl");
  }

  @Test
  void theFormatNeedsNoCatalog() {
    container("t", KEY, 1);
    spark
        .sql("SELECT 'a' id, 1 n")
        .write()
        .format("cosmos.oltp")
        .options(options("t"))
        .mode("append")
        .save();

    assertThat(
            spark
                .read()
                .format("io.sparkcosmos.catalog.CosmosItemsSource")
                .options(options("t"))
                .load()
                .head()
                .mkString("|"))
        .isEqualTo("a|1");
  }

  @Test
  void aSessionCannotMoveATableToAnotherAccount() {
    container("t", KEY, 1, "{'id':'a'}");
    try (CosmosEmulator other = CosmosEmulator.start(EmulatorSettings.defaults())) {
      spark.conf().set("spark.cosmos.accountEndpoint", other.endpoint().toString());

      assertThat(rows("SELECT id FROM t")).containsExactly("a");
      assertThatThrownBy(
              () ->
                  spark
                      .read()
                      .option("spark.cosmos.accountEndpoint", other.endpoint().toString())
                      .table("t")
                      .collectAsList())
          .hasStackTraceContaining("cannot be changed for one statement");
      assertThat(other.requests().all()).isEmpty();
    }
  }

  @Test
  void theSessionsKeyGoesOnlyToTheSessionsEndpoint() {
    container("t", KEY, 1, "{'id':'a'}");
    options("t").forEach(spark.conf()::set);
    assertThat(spark.read().format("cosmos.oltp").load().count()).isEqualTo(1);

    try (CosmosEmulator other = CosmosEmulator.start(EmulatorSettings.defaults())) {
      assertThatThrownBy(
              () ->
                  spark
                      .read()
                      .format("cosmos.oltp")
                      .option("spark.cosmos.accountEndpoint", other.endpoint().toString())
                      .load())
          .hasMessageContaining("spark.cosmos.accountKey");
      assertThat(other.requests().all()).isEmpty();
    }
  }

  @Test
  void wrongOptionsAreNamed() {
    container("t", KEY, 1);
    sql("SET spark.cosmos.write.bulk.initialBatchSize = 1");
    assertThat(rows("SELECT * FROM t")).isEmpty();
    sql("SET " + PAGE_SIZE + " = many");
    failure("SELECT * FROM t")
        .contains(PAGE_SIZE + " must be a whole number, at least 1, but is 'many'");
    sql("RESET " + PAGE_SIZE);
    sql("SET spark.cosmos.read.maxItems = 5");
    failure("SELECT * FROM t").contains("Did you mean " + PAGE_SIZE + "?");
  }
}
