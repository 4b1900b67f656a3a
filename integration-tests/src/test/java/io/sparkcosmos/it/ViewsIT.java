package io.sparkcosmos.it;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.apache.spark.sql.SparkSession;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ViewsIT extends SqlTest {
  private static final String VIEW =
      " USING cosmos.oltp TBLPROPERTIES (isCosmosView = 'True') OPTIONS (spark.cosmos.container = 'orders'";

  @TempDir Path repository;

  @BeforeEach
  void useACatalogWithViews() {
    container(
        "orders",
        "{'paths':['/id'],'kind':'Hash'}",
        2,
        "{'id':'a','total':5}",
        "{'id':'b','total':50}");
    configure(spark);
  }

  private SparkSession configure(SparkSession session) {
    String prefix = "spark.sql.catalog.saved";
    session.conf().set(prefix, "io.sparkcosmos.catalog.CosmosCatalog");
    session.conf().set(prefix + ".spark.cosmos.accountEndpoint", emulator.endpoint().toString());
    session.conf().set(prefix + ".spark.cosmos.accountKey", emulator.key());
    session.conf().set(prefix + ".spark.cosmos.views.repositoryPath", repository.toString());
    session.sql("USE saved." + database);
    return session;
  }

  private List<String> tables() {
    return rows(spark.sql("SHOW TABLES").select("tableName"));
  }

  private List<Path> files() throws IOException {
    try (Stream<Path> all = Files.walk(repository)) {
      return all.filter(file -> file.toString().endsWith(".json")).toList();
    }
  }

  @Test
  void aViewIsSavedListedReadAndDroppedWithoutItsContainer() throws IOException {
    sql(
        "CREATE TABLE Big"
            + VIEW
            + ", spark.cosmos.accountEndpoint = '"
            + emulator.endpoint()
            + "', spark.cosmos.accountKey = '"
            + emulator.key()
            + "', spark.cosmos.throughputControl.accountKey = 'hush',"
            + " spark.cosmos.read.customQuery = 'SELECT c.id, c.total * 2 AS twice FROM c WHERE c.total > 10')");
    assertThat(tables()).containsExactly("Big", "orders");
    assertThat(rows(configure(newSession()).sql("SELECT * FROM big"))).containsExactly("b|100");
    assertThat(files()).hasSize(1);
    assertThat(Files.readString(files().get(0)))
        .doesNotContain(emulator.key(), "127.0.0.1", "hush");
    assertThat(rows("DESCRIBE TABLE EXTENDED big").toString()).contains("isCosmosView=True");

    sql("DROP TABLE big");
    assertThat(tables()).containsExactly("orders");
    assertThat(files()).isEmpty();
    assertThat(documents("orders")).hasSize(2);
  }

  @Test
  void aViewIsReadOnlyAndItsOptionsBeatTheSessions() {
    sql(
        "CREATE TABLE v (id STRING, total BOOLEAN)"
            + VIEW
            + ", spark.cosmos.read.schemaConversionMode = 'Relaxed')");
    sql("SET spark.cosmos.read.schemaConversionMode = Strict");
    assertThat(rows("SELECT id, total, _ts > 0 FROM v WHERE id = 'a'"))
        .containsExactly("a|NULL|true");
    for (String change :
        List.of(
            "INSERT INTO v VALUES ('c', true)",
            "INSERT OVERWRITE v VALUES ('c', true)",
            "DELETE FROM v",
            "UPDATE v SET total = true",
            "ALTER TABLE v ADD COLUMN x INT",
            "CREATE OR REPLACE TABLE v (id STRING)")) {
      failure(change).as(change).contains("read-only");
    }
    failure("TRUNCATE TABLE v").containsIgnoringCase("truncate");
    failure("CREATE OR REPLACE TABLE orders" + VIEW + ")").contains("plain CREATE TABLE");
    assertThat(documents("orders")).hasSize(2);
  }

  @Test
  void aViewThatCouldNotWorkIsNotSaved() throws IOException {
    failure("CREATE TABLE orders" + VIEW + ")").contains("already exists");
    failure("CREATE TABLE v" + VIEW.replace("orders", "gone") + ")").contains("does not exist");
    failure("CREATE TABLE v" + VIEW + ", spark.cosmos.read.customQuery = 'SELECT TOP 1 * FROM c')")
        .contains("TOP");
    failure("CREATE TABLE v" + VIEW + ", spark.cosmos.accountEndpoint = 'http://127.0.0.1:1/')")
        .contains("its catalog's account");
    failure("CREATE TABLE v" + VIEW + ", manualThroughput = 400)").contains("manualThroughput");
    failure("CREATE TABLE cosmos." + database + ".v" + VIEW + ")").contains("views.repositoryPath");
    assertThat(files()).isEmpty();
  }

  @Test
  void dropNeverTakesAContainerForAView() throws IOException {
    sql("CREATE TABLE v" + VIEW + ")");
    sql("CREATE TABLE w" + VIEW + ")");
    container("v", "{'paths':['/id'],'kind':'Hash'}", 1, "{'id':'kept'}");
    sql("DROP TABLE v");
    assertThat(rows("SELECT id FROM v")).containsExactly("kept");

    sql("DROP TABLE v");
    sql("DROP TABLE orders");
    failure("SELECT * FROM w").contains("does not exist");
    failure("DROP DATABASE saved." + database).contains("CASCADE");
    sql("DROP DATABASE saved." + database + " CASCADE");
    assertThat(files()).isEmpty();
  }

  @Test
  void formatVersion1Opens() throws IOException {
    sql("CREATE TABLE big" + VIEW + ")");
    try (InputStream sample = ViewsIT.class.getResourceAsStream("/formats/saved-view-v1.json")) {
      Path file = files().get(0);
      Files.writeString(
          file, new String(sample.readAllBytes(), UTF_8).replace("DATABASE", database));
      Files.deleteIfExists(file.resolveSibling("." + file.getFileName() + ".crc"));
    }
    assertThat(rows("SELECT * FROM big")).containsExactly("b");
  }

  @Test
  void viewsOfMicrosoftsConnectorAreReadAndTheirFilesKept() throws IOException {
    String entry =
        json(
            "{'id':'spark.cosmos.catalog.viewDefinitions.v1','views':[{'database':'"
                + database
                + "','name':'old','customSchema':'total INT','options':[{'k':'isCosmosView','v':'True'},"
                + "{'k':'spark.cosmos.container','v':'orders'},{'k':'spark.cosmos.useGatewayMode','v':'false'}]}]}");
    String stored = '"' + entry.replace("\"", "\\\"") + '"';
    Files.writeString(repository.resolve("9"), stored.replace("old", "older"));
    Files.writeString(repository.resolve("10"), stored);
    assertThat(tables()).containsExactly("old", "orders");
    assertThat(rows("SELECT * FROM old")).containsExactlyInAnyOrder("5", "50");

    sql("DROP TABLE old");
    assertThat(tables()).containsExactly("orders");
    sql("CREATE TABLE old (id STRING)" + VIEW + ")");
    assertThat(rows("SELECT * FROM old")).containsExactlyInAnyOrder("a", "b");
    assertThat(repository.resolve("10")).hasContent(stored);
  }
}
