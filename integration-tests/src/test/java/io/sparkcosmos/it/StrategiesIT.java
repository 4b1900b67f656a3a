package io.sparkcosmos.it;

import static org.assertj.core.api.Assertions.assertThat;

import io.sparkcosmos.emulator.RequestKind;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class StrategiesIT extends WriteTest {
  private static final String A = "{'id':'a','pk':'x','n':1,'old':true}";
  private static final String B = "{'id':'b','pk':'x','n':2}";
  private static final String A_AND_NEW =
      "SELECT * FROM VALUES ('a','x',5), ('c','x',6) v(id,pk,n)";

  @Retention(RetentionPolicy.RUNTIME)
  @ParameterizedTest
  @CsvSource({"SQL,false", "SQL,true", "FORMAT,false", "FORMAT,true"})
  @interface EveryWay {}

  @BeforeEach
  void createContainer() {
    container("t", KEY, 2, A, B);
  }

  private void write(Route route, boolean atomic, String strategy, String query) {
    write(route, query, "write.strategy=" + strategy, "write.bulk.transactional=" + atomic);
  }

  @EveryWay
  void overwrite(Route route, boolean atomic) {
    write(route, atomic, "ItemOverwrite", A_AND_NEW);

    assertDocuments("{'id':'a','pk':'x','n':5}", B, "{'id':'c','pk':'x','n':6}");
    assertThat(sizes(atomic ? RequestKind.BATCH : RequestKind.BULK)).isNotEmpty();
  }

  @EveryWay
  void appendSkipsAConflictOnlyOutsideATransaction(Route route, boolean atomic) {
    if (atomic) {
      failure(() -> write(route, true, "ItemAppend", A_AND_NEW)).contains("\"a\"");
      assertDocuments(A, B);
      write(route, true, "ItemAppend", A_AND_NEW + " WHERE id = 'c'");
    } else {
      write(route, false, "ItemAppend", A_AND_NEW);
    }

    assertDocuments(A, B, "{'id':'c','pk':'x','n':6}");
  }

  @EveryWay
  void deleteSkipsMissingDocuments(Route route, boolean atomic) {
    write(route, atomic, "ItemDelete", A_AND_NEW);

    assertDocuments(B);
  }

  @EveryWay
  void deleteIfNotModified(Route route, boolean atomic) {
    String stale = "SELECT id, pk, if(id = 'a', '\"stale\"', _etag) _etag FROM t";
    if (atomic) {
      failure(() -> write(route, true, "ItemDeleteIfNotModified", stale)).contains("\"a\"");
      assertDocuments(A, B);
    } else {
      write(route, false, "ItemDeleteIfNotModified", stale);
      assertDocuments(A);
    }

    write(route, atomic, "ItemDeleteIfNotModified", "SELECT _rawBody FROM t");

    assertDocuments();
  }

  @EveryWay
  void overwriteIfNotModified(Route route, boolean atomic) {
    String query = "SELECT id, pk, n * 10 n, %s _etag FROM t UNION ALL SELECT 'c', 'x', 3, NULL";
    String stale = query.formatted("if(id = 'a', '\"stale\"', _etag)");
    if (atomic) {
      failure(() -> write(route, true, "ItemOverwriteIfNotModified", stale)).contains("\"a\"");
      assertDocuments(A, B);
      write(route, true, "ItemOverwriteIfNotModified", query.formatted("_etag"));
    } else {
      write(route, false, "ItemOverwriteIfNotModified", stale);
    }

    assertDocuments(
        atomic ? "{'id':'a','pk':'x','n':10}" : A,
        "{'id':'b','pk':'x','n':20}",
        "{'id':'c','pk':'x','n':3}");
  }

  @EveryWay
  void patchNeedsItsDocument(Route route, boolean atomic) {
    failure(() -> write(route, atomic, "ItemPatch", A_AND_NEW)).contains("\"c\"");
    if (atomic) {
      assertDocuments(A, B);
    }

    write(route, atomic, "ItemPatch", A_AND_NEW + " WHERE id = 'a'");

    assertDocuments("{'id':'a','pk':'x','n':5,'old':true}", B);
  }

  @EveryWay
  void patchIfExists(Route route, boolean atomic) {
    write(route, atomic, "ItemPatchIfExists", A_AND_NEW);

    assertDocuments("{'id':'a','pk':'x','n':5,'old':true}", B);
  }

  @EveryWay
  void bulkUpdateKeepsOtherPropertiesAndCreatesWhatIsMissing(Route route, boolean atomic) {
    write(
        route,
        "SELECT *, '[1]' j FROM (" + A_AND_NEW + ")",
        "write.strategy=ItemBulkUpdate",
        "write.bulk.transactional=" + atomic,
        "write.bulkUpdate.columnConfigs=col(j).path(/deep/list).rawJson");

    assertDocuments(
        "{'id':'a','pk':'x','n':5,'old':true,'deep':{'list':[1]}}",
        B,
        "{'id':'c','pk':'x','n':6,'deep':{'list':[1]}}");
  }

  @Test
  void bulkUpdateNeverReplacesAValueToMakeAParent() {
    failure(
            () ->
                write(
                    Route.SQL,
                    "SELECT 'a' id, 'x' pk, 1 v",
                    "write.strategy=ItemBulkUpdate",
                    "write.bulkUpdate.columnConfigs=col(v).path(/n/v)"))
        .contains("/n/v");
    assertDocuments(A, B);
  }

  @EveryWay
  void everyStoredDocumentCanBePatchedAndDeleted(Route route, boolean atomic) {
    put("t", "{'id':'odd%41 ','pk':'x'}", "{'id':'k','pk':null}", "{'id':'k'}");
    String patch = "write.strategy=ItemPatch";
    String set = "write.patch.defaultOperationType=set";
    String mode = "write.bulk.transactional=" + atomic;
    String unkeyed = "SELECT 'k' id, string(NULL) pk, '%s' v";

    write(route, "SELECT 'odd%41 ' id, 'x' pk, 'odd' v", patch, set, mode);
    write(
        route, unkeyed.formatted("null"), patch, set, mode, "serialization.nullPartitionKey=Null");
    write(
        route, unkeyed.formatted("no"), patch, set, mode, "serialization.nullPartitionKey=Absent");

    assertDocuments(
        A,
        B,
        "{'id':'odd%41 ','pk':'x','v':'odd'}",
        "{'id':'k','pk':null,'v':'null'}",
        "{'id':'k','v':'no'}");
    write(route, atomic, "ItemDelete", "SELECT _rawBody FROM t");
    assertDocuments();
  }

  @Test
  void aDeclaredTableTakesItsStrategyFromAPropertyAndItsEtagFromADeclaredColumn() {
    sql(
        "ALTER TABLE t SET TBLPROPERTIES ('columns' = 'id STRING, pk STRING, n INT',"
            + " 'spark.cosmos.write.strategy' = 'ItemOverwriteIfNotModified')");
    failure("INSERT INTO t SELECT * FROM t").contains("ADD COLUMNS (_etag STRING)");
    sql("ALTER TABLE t ADD COLUMNS (_etag STRING)");

    assertThat(
            metrics(
                "INSERT INTO t SELECT id, pk, n + 1, if(id = 'a', '\"stale\"', _etag) FROM t",
                "recordsWritten",
                "rowsSkipped"))
        .containsExactly(1L, 1L);
    assertDocuments(A, "{'id':'b','pk':'x','n':3}");
  }

  @Test
  void aDeclaredTableTakesRawBodies() {
    sql("ALTER TABLE t SET TBLPROPERTIES ('columns' = 'id STRING, pk STRING, _rawBody STRING')");

    write(
        Route.SQL,
        true,
        "ItemOverwriteIfNotModified",
        "SELECT NULL, NULL, replace(_rawBody, 'old', 'new') FROM t");

    assertDocuments("{'id':'a','pk':'x','n':1,'new':true}", B);
  }

  @Test
  void aDataFrameOptionChoosesTheStrategyOfATable() throws Exception {
    spark
        .sql(A_AND_NEW)
        .writeTo("t")
        .option("spark.cosmos.write.strategy", "itemdelete")
        .option("spark.cosmos.write.bulk.transactional.maxBatchesConcurrency", "5")
        .option("spark.cosmos.write.bulk.transactional.maxOperationsConcurrency", "100")
        .append();

    assertDocuments(B);
  }

  @ParameterizedTest
  @ValueSource(strings = {"string(NULL)", "''", "'*'"})
  void aConditionalDeleteNeverBecomesAPlainOne(String etag) {
    String query = "SELECT 'a' id, 'x' pk, " + etag + " _etag";

    failure(() -> write(Route.SQL, false, "ItemDeleteIfNotModified", query)).contains("_etag");
    assertDocuments(A, B);
  }
}
