package io.sparkcosmos.it;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import io.sparkcosmos.emulator.RequestKind;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class PatchIT extends WriteTest {
  private static final String PATCH = "write.strategy=ItemPatch";
  private static final String SET = "write.patch.defaultOperationType=set";
  private static final String COLUMNS = "write.patch.columnConfigs=";

  @ParameterizedTest
  @CsvSource({"SQL,false", "SQL,true", "FORMAT,false", "FORMAT,true"})
  void everyOperationOfTheGrammar(Route route, boolean atomic) {
    container("t", KEY, 1, "{'id':'a','pk':'x','n':1,'gone':1,'tags':['p'],'o':{},'r':0}");

    write(
        route,
        "SELECT 'a' id, 'x' pk, 0.25 n, 'q' tag, '{\"k\":[1]}' j, 7 r, 9 unused, 3 `a/b`",
        PATCH,
        "write.bulk.transactional=" + atomic,
        COLUMNS
            + "[col(n).op(increment), COL(tag).Path(/tags/-).OP(Add),col(gone).op(remove),"
            + " col(j).path(/o/j).op(set).rawJson, col(unused).op(none), col(a/b).op(set)]");

    assertDocuments(
        "{'id':'a','pk':'x','n':1.25,'tags':['p','q'],'o':{'j':{'k':[1]}},'r':7,'a/b':3}");
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void incrementsOfOneDocumentFromManyTasksAllCount(boolean atomic) {
    container("t", KEY, 2, "{'id':'0','pk':'x','n':0}", "{'id':'1','pk':'y','n':0}");

    write(
        Route.FORMAT,
        "SELECT string(id % 2) id, if(id % 2 = 0, 'x', 'y') pk, 1 n FROM range(0, 12, 1, 4)",
        PATCH,
        "write.bulk.transactional=" + atomic,
        COLUMNS + "col(n).op(increment)");

    assertDocuments("{'id':'0','pk':'x','n':6}", "{'id':'1','pk':'y','n':6}");
  }

  @Test
  void aTableOrAViewSkipsNullsUnlessTheColumnIsConfigured() {
    String row = "SELECT 'a' id, 'x' pk, 5 n, int(NULL) m, int(NULL) k";
    container("t", KEY, 1, "{'id':'a','pk':'x','n':1,'m':1,'k':1}");
    spark
        .read()
        .format("cosmos.oltp")
        .options(options("t"))
        .schema("id STRING, pk STRING, n INT, m INT, k INT")
        .load()
        .createOrReplaceTempView("v");

    write(Route.SQL, row, PATCH, COLUMNS + "col(k).op(set)");
    assertDocuments("{'id':'a','pk':'x','n':5,'m':1,'k':null}");

    sql("SET spark.cosmos." + PATCH);
    sql("INSERT INTO v VALUES ('a', 'x', 6, NULL, NULL)");
    assertDocuments("{'id':'a','pk':'x','n':6,'m':1,'k':null}");

    write(Route.FORMAT, row, PATCH);
    assertDocuments("{'id':'a','pk':'x','n':5,'m':null,'k':null}");
  }

  @Test
  void keyPathsAreProtectedByExactMatch() {
    container(
        "t",
        "{'paths':['/tenantId','/owner/region'],'kind':'MultiHash','version':2}",
        1,
        "{'id':'a','tenantId':'x','owner':{'region':'eu','name':'n','age':1}}");
    String row =
        "SELECT 'a' id, 'x' tenantId, 't' tenant, named_struct('region','eu','age',2) owner";

    write(Route.FORMAT, row, PATCH, SET);

    assertDocuments(
        "{'id':'a','tenantId':'x','tenant':'t','owner':{'region':'eu','name':'n','age':2}}");
    for (String path : List.of("/id", "/tenantId", "/owner", "/owner/region", "/_etag")) {
      failure(
              () ->
                  write(Route.SQL, row, PATCH, COLUMNS + "col(tenant).path(" + path + ").op(set)"))
          .contains("would change " + path);
    }
  }

  @Test
  void aRawBodyIsPatchedPropertyByProperty() {
    container("t", KEY, 1, "{'id':'a','pk':'x','n':1,'m':1,'keep':1}");

    write(
        Route.SQL,
        "SELECT '{\"id\":\"a\",\"pk\":\"x\",\"n\":2,\"m\":null,\"_ts\":1}' _rawBody",
        PATCH,
        COLUMNS + "col(n).op(increment)");

    assertDocuments("{'id':'a','pk':'x','n':3,'m':null,'keep':1}");
  }

  @Test
  void moreThanTenPathsAreAtomic() {
    container("t", KEY, 1, "{'id':'a','pk':'x'}");
    String row =
        IntStream.range(0, 25)
            .mapToObj(i -> i + " c" + i)
            .collect(joining(", ", "SELECT 'a' id, 'x' pk, ", ""));

    failure(() -> write(Route.SQL, row, PATCH, SET, COLUMNS + "col(c24).path(/no/parent).op(set)"))
        .contains("\"a\"");
    assertDocuments("{'id':'a','pk':'x'}");

    clearRequests();
    write(Route.SQL, row, PATCH, SET);
    assertThat(rows("SELECT c0, c24 FROM t")).containsExactly("0|24");
    assertThat(sizes(RequestKind.BATCH)).containsExactly(3);
  }

  @Test
  void aFilterSkipsRowsButFailsATransaction() {
    container("t", KEY, 1, "{'id':'a','pk':'x','n':1}", "{'id':'b','pk':'x','n':2}");
    String query = "SELECT * FROM VALUES ('a','x',9), ('b','x',9) v(id,pk,n)";
    String filter = "write.patch.filter=FROM c WHERE c.n = 2";

    failure(() -> write(Route.SQL, query, PATCH, filter, TRANSACTIONAL)).contains("\"a\"");
    assertDocuments("{'id':'a','pk':'x','n':1}", "{'id':'b','pk':'x','n':2}");

    write(Route.SQL, query, PATCH, filter);
    assertDocuments("{'id':'a','pk':'x','n':1}", "{'id':'b','pk':'x','n':9}");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "col(n).op(set), col(n).op(add) | names n twice",
        "col(n) | must be entries such as",
        "col(n).op(set) col(s).op(set) | must be entries such as",
        "col(n).pth(/a).op(set) | must be entries such as",
        "col(n).op(double) | one of None, Add",
        "col(n).path(n).op(set) | is not a path",
        "col(s).op(increment) | only a number",
        "col(other).op(set) | no column for col(other)",
        "col(pk).op(remove) | would change /pk",
        "col(s).op(set).rawJson | must be one JSON value",
        "col(z).op(increment) | not a number",
        "col(n).op(none), col(s).op(none) | nothing to patch"
      })
  void aBadConfigurationChangesNothing(String columns, String message) {
    container("t", KEY, 1, "{'id':'a','pk':'x'}");
    String row = "SELECT 'a' id, 'x' pk, 1 n, 'text' s, int(NULL) z";

    failure(() -> write(Route.SQL, row, PATCH, COLUMNS + columns)).contains(message);
    assertThat(requests(RequestKind.BULK)).isEmpty();
  }
}
