package io.sparkcosmos.it;

import static org.assertj.core.api.Assertions.assertThat;

import io.sparkcosmos.emulator.RequestKind;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.junit.jupiter.api.Test;

class ValuesIT extends SqlTest {
  private void table(String columns) {
    sql(
        "CREATE TABLE t (id STRING, pk STRING, "
            + columns
            + ") USING cosmos.oltp PARTITIONED BY (pk)");
  }

  @Test
  void everyTypeRoundTrips() {
    spark.conf().set("spark.sql.session.timeZone", "America/Los_Angeles");
    sql(
        """
        CREATE TEMPORARY VIEW v AS SELECT 'a' id, 'é😀"\\n' s, true b, 1Y i8, -2S i16, 3 i32,
          9007199254740992L i64, 0.1F f, double('NaN') d, 19.90 small,
          CAST(1e20 AS DECIMAL(38,5)) large, X'00FF' bin, DATE'1582-10-10' day,
          TIMESTAMP'1969-12-31 23:59:59.999999' at, TIMESTAMP_NTZ'2026-03-08 02:30:00' wall,
          INTERVAL '-1-2' YEAR TO MONTH ym, INTERVAL '1 02:03:04.5' DAY TO SECOND dt,
          array(1, NULL) list, map('k', array(DATE'2026-01-01')) dict,
          named_struct('a b', named_struct('', 1.5D)) nested, CAST(NULL AS INT) nothing
        """);
    sql("CREATE TABLE t USING cosmos.oltp AS SELECT * FROM v");

    assertThat(sql("SELECT * FROM t")).isEqualTo(sql("SELECT * FROM v"));
  }

  @Test
  void charAndVarcharBehaveAsInSpark() {
    table("c CHAR(3), v VARCHAR(3)");
    sql("INSERT INTO t VALUES ('a', 'p', 'x', 'y')");

    assertThat(rows("SELECT c, v FROM t WHERE c = 'x'")).containsExactly("x  |y");
  }

  @Test
  void aTypeWithoutJsonFormIsRefusedBeforeAnythingIsWritten() {
    container("t", "{'paths':['/id'],'kind':'Hash','version':2}", 1);

    failure(
            () ->
                spark
                    .sql("SELECT 'a' id, map(1, 2) m")
                    .write()
                    .format("cosmos.oltp")
                    .options(options("t"))
                    .mode("append")
                    .save())
        .contains("Column m", "STRING keys");
    assertThat(documents("t")).isEmpty();
  }

  @Test
  void numbersComeBackUnchangedOrAreRefused() {
    table("price DECIMAL(10,2), big DECIMAL(22,2), n BIGINT");
    sql("INSERT INTO t VALUES ('a', 'p', 19.90, NULL, 9007199254740992)");

    failure("INSERT INTO t VALUES ('b', 'p', NULL, 12345678901234567890.12, NULL)")
        .contains("\"b\"", "big is 12345678901234567890.12", "STRING");
    failure("INSERT INTO t VALUES ('c', 'p', NULL, NULL, 9007199254740993)")
        .contains("\"c\"", "n is 9007199254740993");
    assertThat(rows("SELECT id, price, n FROM t")).containsExactly("a|19.90|9007199254740992");
    assertThat(rows("SELECT id FROM t WHERE n = 9007199254740993")).isEmpty();
  }

  @Test
  void aNestedKeyIsWrittenAndFoundInOneRange() {
    container("t", "{'paths':['/owner/region'],'kind':'Hash','version':2}", 4);
    sql("INSERT INTO t SELECT 'a' id, named_struct('region', 'north') owner");
    sql("SELECT * FROM t");
    clearRequests();

    assertThat(rows("SELECT id FROM t WHERE owner.region = 'north'")).containsExactly("a");
    assertThat(requests(RequestKind.QUERY).stream().map(r -> r.rangeId()).distinct()).hasSize(1);
  }

  @Test
  void idAndKeyDeclaredInAnotherCaseAreStoredAsTheServiceSpellsThem() {
    container("t", "{'paths':['/tenant'],'kind':'Hash','version':2}", 2);
    spark
        .sql("SELECT 'a' ID, 'acme' TENANT")
        .write()
        .format("cosmos.oltp")
        .options(options("t"))
        .mode("append")
        .save();

    assertThat(documents("t")).containsExactly(json("{'id':'a','tenant':'acme'}"));
    Dataset<Row> read =
        spark
            .read()
            .schema("Id STRING, Tenant STRING")
            .format("cosmos.oltp")
            .options(options("t"))
            .load();
    assertThat(rows(read.where("tenant = 'acme'"))).containsExactly("a|acme");
  }

  @Test
  void nullAndAbsentKeysAreDifferentPartitions() {
    table("n INT");
    failure("INSERT INTO t VALUES ('a', NULL, 0)").contains("nullPartitionKey");
    sql("SET spark.cosmos.serialization.nullPartitionKey=Null");
    sql("INSERT INTO t VALUES ('a', NULL, 1)");
    sql("SET spark.cosmos.serialization.nullPartitionKey=Absent");
    sql("INSERT INTO t VALUES ('a', NULL, 2)");

    assertThat(documents("t"))
        .containsExactlyInAnyOrder(json("{'id':'a','pk':null,'n':1}"), json("{'id':'a','n':2}"));
    assertThat(rows("SELECT n FROM t WHERE pk IS NULL")).containsExactlyInAnyOrder("1", "2");
  }

  @Test
  void rawBodiesCopyDocumentsWhole() {
    String key = "{'paths':['/pk'],'kind':'Hash','version':2}";
    container("t", key, 2, "{'id':'a','pk':5,'x':{'y':[null,1.5,'é']}}", "{'id':'b','z':null}");
    container("copy", key, 2);
    spark
        .sql("SELECT _rawBody FROM t")
        .write()
        .format("cosmos.oltp")
        .options(options("copy"))
        .mode("append")
        .save();

    assertThat(documents("copy")).hasSize(2).isEqualTo(documents("t"));
  }
}
