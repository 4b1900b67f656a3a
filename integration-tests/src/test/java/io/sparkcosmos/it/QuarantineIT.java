package io.sparkcosmos.it;

import static org.assertj.core.api.Assertions.assertThat;

import io.sparkcosmos.emulator.RequestKind;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.apache.spark.TaskContext;
import org.apache.spark.sql.api.java.UDF1;
import org.apache.spark.sql.types.DataTypes;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class QuarantineIT extends WriteTest {
  private static final String TWO_BAD_ROWS =
      """
      SELECT if(id = 7, NULL, string(id)) id, concat('k', id) pk,
        repeat('v', if(id = 42, 3000000, 1)) v FROM range(0, 100, 1, 2)""";

  @TempDir Path folder;

  private String quarantine() {
    return "write.quarantine.path=" + folder.toUri();
  }

  private List<String> entries(String columns) {
    return rows("SELECT " + columns + " FROM json.`" + folder.toUri() + "` ORDER BY 1");
  }

  private List<Path> files() throws IOException {
    try (Stream<Path> all = Files.walk(folder)) {
      return all.skip(1).filter(path -> !path.toString().endsWith(".crc")).toList();
    }
  }

  @ParameterizedTest
  @EnumSource
  void badRowsFailTheWriteOrAreListed(Route route) throws IOException {
    container("t", KEY, 2);
    failure(() -> write(route, TWO_BAD_ROWS))
        .contains("Cannot write the row", "Nothing is rolled back");

    write(route, TWO_BAD_ROWS, quarantine());

    assertThat(documents("t")).hasSize(98);
    assertThat(
            entries(
                "id, key, regexp_extract(reason, 'id is NULL|2 MB', 0), length(get_json_object(row, '$.v'))"))
        .containsExactly("NULL|[\"k7\"]|id is NULL|1", "42|[\"k42\"]|2 MB|3000000");
    assertThat(files()).hasSize(1);
    assertThat(Files.readString(files().get(0)).contains(emulator.key())).isFalse();
  }

  @Test
  void theSummaryAndMetricsCountEveryRow() {
    container("t", KEY, 1, "{'id':'0','pk':'k0'}");
    sql("SET spark.cosmos." + quarantine());
    sql("SET spark.cosmos.write.strategy=ItemAppend");
    String log =
        Logs.summaries(
            () ->
                assertThat(
                        metrics(
                            "INSERT INTO t " + TWO_BAD_ROWS,
                            "recordsWritten",
                            "rowsSkipped",
                            "rowsRejected"))
                    .containsExactly(97L, 1L, 2L));

    assertThat(log)
        .hasLineCount(1)
        .contains("97 rows written, 1 skipped, 2 rejected", "0 markers left", folder.toString());
  }

  @Test
  void theSummaryCountsOneInTheSingular() {
    container("t", KEY, 1);
    assertThat(Logs.summaries(() -> sql("INSERT INTO t SELECT 'a' id, 'k' pk")))
        .contains("1 row written,", " RU in 1 request,");
  }

  @Test
  void aRejectedRowTakesItsTransactionWithIt() {
    container("t", KEY, 2, "{'id':'taken','pk':'z'}");

    write(
        Route.SQL,
        """
        SELECT * FROM VALUES ('a','x'), ('b/','x'), ('c','x'), ('d','y'), ('e','y'), ('f',NULL),
          ('g','z'), ('taken','z') v(id,pk)""",
        TRANSACTIONAL,
        "write.strategy=ItemAppend",
        quarantine());

    assertDocuments("{'id':'d','pk':'y'}", "{'id':'e','pk':'y'}", "{'id':'taken','pk':'z'}");
    assertThat(entries("id")).containsExactly("a", "b/", "c", "f", "g", "taken");
  }

  @Test
  void aRetriedTaskListsItsRowsOnceAndAFailedJobListsNone() throws IOException {
    container("t", KEY, 2);
    UDF1<Long, String> flaky =
        attempts -> {
          if (TaskContext.get().attemptNumber() < attempts) {
            throw new IllegalStateException("flaky");
          }
          return "x";
        };
    spark.udf().register("flaky", flaky, DataTypes.StringType);
    String query =
        "SELECT concat(id, if(id < 2, '/', '')) id, flaky(if(id = 3, %dL, 0L)) pk FROM range(0, 4, 1, 1)";

    failure(() -> write(Route.SQL, query.formatted(9), quarantine())).contains("flaky");
    assertThat(files()).isEmpty();

    write(Route.SQL, query.formatted(1), quarantine());
    assertThat(entries("id")).containsExactly("0/", "1/");
    assertThat(files()).hasSize(1);
  }

  @Test
  void anUnusablePathFailsBeforeAnyRowIsWritten() throws IOException {
    container("t", KEY, 2);
    Path file = Files.createFile(folder.resolve("file"));

    failure(() -> write(Route.SQL, TWO_BAD_ROWS, "write.quarantine.path=" + file))
        .contains("write.quarantine.path");
    assertThat(requests(RequestKind.BULK)).isEmpty();
  }
}
