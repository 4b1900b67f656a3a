package io.sparkcosmos.it;

import static org.assertj.core.api.Assertions.assertThat;

import io.sparkcosmos.emulator.LoggedRequest;
import io.sparkcosmos.emulator.RequestKind;
import java.util.List;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.execution.SparkPlan;
import org.junit.jupiter.api.Test;

class ReadIT extends ScanTest {
  @Test
  void readsEachPartitionInOneTaskPageByPage() {
    container("t", V2, 4, numbered(200));
    Dataset<Row> all = read("id STRING", "read.maxItemCount", "10");
    assertThat(tasks(all)).isEqualTo(4);
    assertThat(ids(all)).hasSize(200).doesNotHaveDuplicates();
    assertThat(queries()).hasSizeBetween(20, 24).allMatch(page -> page.documents() <= 10);
  }

  @Test
  void fetchesAPageOnlyWhenItsRowsAreNeeded() {
    container("t", V2, 1, numbered(200));
    assertThat(ids(read("id STRING", "read.maxItemCount", "10").limit(3))).hasSize(3);
    assertThat(documentsSent()).isLessThanOrEqualTo(20);
  }

  @Test
  void shortAndEmptyPagesLoseNothing() {
    container("t", V2, 2, numbered(100));
    emulator.raggedPages(database, "t", 1);
    assertThat(ids(read("id STRING", "read.maxItemCount", "7")))
        .hasSize(100)
        .doesNotHaveDuplicates();
  }

  @Test
  void aRepeatedQueryMakesNoRequestButItsPages() {
    container("t", V2, 4, numbered(20));
    sql("SELECT * FROM t");
    assertThat(requests(RequestKind.QUERY_PLAN)).isEmpty();
    clearRequests();
    assertThat(rows("SELECT * FROM t")).hasSize(20);
    assertThat(rows("SELECT n FROM t WHERE pk = 'k7'")).containsExactly("7");
    assertThat(requests()).hasSize(4 + 1).allMatch(request -> request.kind() == RequestKind.QUERY);
  }

  @Test
  void unusedPropertiesStayOnTheServer() {
    container("t", V2, 1, "{'id':'a','pk':'p','n':1,'big':'" + "x".repeat(10_000) + "'}");
    assertThat(rows(read("id STRING, n INT, big STRING").select("n"))).containsExactly("1");
    assertThat(queries()).singleElement().matches(page -> page.responseBytes() < 500);
  }

  @Test
  void namesAndValuesStayData() {
    container(
        "t",
        "{\"paths\":[\"/select\"],\"kind\":\"Hash\",\"version\":2}",
        4,
        """
        {"id":"a","select":"x' OR \\"1","a\\"]b":1,"c.d\\\\":2,"é\\n😀":3,"@k0":4}""",
        "{'id':'b','select':'y'}");
    Dataset<Row> odd = read("`select` STRING, `a\"]b` INT, `c.d\\` INT, `é\n😀` INT, `@k0` INT");
    assertThat(rows(odd.where(odd.col("select").equalTo("x' OR \"1"))))
        .containsExactly("x' OR \"1|1|2|3|4");
    assertThat(queries()).singleElement().matches(page -> !page.query().contains("x' OR"));
  }

  @Test
  void givesMetadataColumnsAndHidesMarkers() {
    container("t", V2, 2, "{'id':'a','pk':'p','n':1}", "{'id':'__tbw:1','pk':'p'}");
    assertThat(
            rows(
                "SELECT id, length(_etag) > 0, _ts IS NOT NULL, get_json_object(_rawBody, '$.n') FROM t"))
        .containsExactly("a|true|true|1");
    assertThat(rows("SELECT count(*) FROM t")).containsExactly("1");
    assertThat(rows("SELECT n FROM t WHERE pk = 'p' AND _etag <> '' AND _etag IN ('', _etag)"))
        .containsExactly("1");
  }

  @Test
  void thePlanShowsWhatIsPushedAndNoSecret() {
    container("t", V2, 4, numbered(3));
    for (String mode : List.of("EXTENDED", "FORMATTED")) {
      assertThat(rows("EXPLAIN " + mode + " SELECT id FROM t WHERE pk = 'k1' AND n > 0").get(0))
          .contains(
              "PushedFilters: [EqualTo(pk,k1), GreaterThan(n,0)]", "PartitionKeys: 1", "c[\"n\"]")
          .doesNotContain(emulator.key());
    }
  }

  @Test
  void equalScansRunOnceAndOthersDoNot() {
    container("t", V2, 4, numbered(20));
    sql("SET spark.sql.autoBroadcastJoinThreshold = -1");
    sql("SELECT * FROM t");
    clearRequests();
    assertThat(rows("SELECT count(*) FROM t a JOIN t b ON a.n = b.n")).containsExactly("20");
    assertThat(queries()).hasSize(4);

    Dataset<Row> low = read("n INT", RANGE_FILTER, "-20").repartition(2);
    Dataset<Row> high = read("n INT", RANGE_FILTER, "20-FF").repartition(2);
    assertThat(rows(low.union(high))).hasSize(20).doesNotHaveDuplicates();
  }

  @Test
  void reportsItsCostAndMismatches() {
    container("t", V2, 2, numbered(30));
    put("t", "{'id':'bad','pk':'p','n':'four'}");
    Dataset<Row> result =
        read("n INT", "read.schemaConversionMode", "Relaxed", RANGE_FILTER, "-0A,0A01-FF");
    assertThat(rows(result)).hasSize(31).containsOnlyOnce("NULL");
    SparkPlan scan = result.queryExecution().executedPlan().collectLeaves().head();
    assertThat(scan.longMetric("mismatches").value()).isEqualTo(1);
    assertThat(scan.longMetric("requests").value()).isEqualTo(queries().size()).isEqualTo(3);
    assertThat(scan.longMetric("requestChargeHundredths").value())
        .isEqualTo(Math.round(100 * queries().stream().mapToDouble(LoggedRequest::charge).sum()));
  }

  @Test
  void aSplitAfterPlanningLosesNothing() {
    container("t", V2, 2, numbered(50));
    assertThat(rows("SELECT feed_range FROM cosmos." + database + ".t.feed_ranges")).hasSize(2);
    emulator.split(database, "t");
    assertThat(ids(read("id STRING"))).hasSize(50).doesNotHaveDuplicates();
  }
}
