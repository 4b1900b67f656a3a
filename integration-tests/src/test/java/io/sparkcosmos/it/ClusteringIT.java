package io.sparkcosmos.it;

import static org.assertj.core.api.Assertions.assertThat;

import io.sparkcosmos.emulator.RequestKind;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class ClusteringIT extends WriteTest {
  private static final String ROWS =
      "SELECT string(id) id, string(id) pk, 1 n FROM range(0, 3000, 1, 6)";

  private String plan(String query) {
    return rows("EXPLAIN INSERT INTO t " + query).get(0);
  }

  @Test
  void fewPartitionsNeedNoShuffle() {
    container("t", KEY, 4);

    assertThat(plan(ROWS)).contains("CosmosWrite").doesNotContain("Exchange", "Sort");
    sql("SET spark.cosmos.write.clustering=FeedRange");
    assertThat(plan(ROWS)).contains("Exchange").doesNotContain("Sort", emulator.key());
  }

  @ParameterizedTest
  @EnumSource
  void manyPartitionsGetOneRequestEach(Route route) {
    container("t", KEY, 120);

    write(route, ROWS);
    assertThat(requests(RequestKind.BULK)).hasSize(120);
    assertThat(documents("t")).hasSize(3000);

    if (route == Route.SQL) {
      clearRequests();
      write(route, ROWS, "write.clustering=None");
      assertThat(requests(RequestKind.BULK)).hasSizeBetween(690, 720);
    }
  }

  @Test
  void onlyPatchesThatAreUnsafeToRepeatAreShuffled() {
    container("t", KEY, 4);
    sql("SET spark.cosmos.write.strategy=ItemPatch");

    assertThat(plan(ROWS)).doesNotContain("Exchange");
    sql("SET spark.cosmos.write.patch.columnConfigs=col(n).op(increment)");
    assertThat(plan(ROWS)).contains("Exchange");
    sql("SET spark.cosmos.write.patch.atLeastOnce=true");
    assertThat(plan(ROWS)).doesNotContain("Exchange");
  }

  @Test
  void aShuffleSeparatesAWriteFromAScanOfItsTarget() {
    container("t", KEY, 4, "{'id':'a','pk':'x'}");
    container("other", KEY, 4, "{'id':'a','pk':'x'}");
    spark.read().format("cosmos.oltp").options(options("t")).load().createOrReplaceTempView("v");

    assertThat(plan("SELECT * FROM t")).contains("cosmos_label");
    assertThat(plan("SELECT * FROM v")).contains("cosmos_label");
    assertThat(plan("SELECT id, pk, (SELECT count(*) FROM t) n FROM other"))
        .contains("cosmos_label");
    assertThat(plan("SELECT * FROM other")).doesNotContain("Exchange");
  }
}
