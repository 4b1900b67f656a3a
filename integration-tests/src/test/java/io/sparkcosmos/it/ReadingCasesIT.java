package io.sparkcosmos.it;

import static org.assertj.core.api.Assertions.assertThat;

import io.sparkcosmos.emulator.LoggedRequest;
import io.sparkcosmos.emulator.RequestKind;
import java.util.stream.IntStream;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Reads that users of Spark with Cosmos DB have reported as wrong or as costly. */
class ReadingCasesIT extends ScanTest {
  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void aNullStructAndAnAbsentOneAreBothNull(boolean pushDown) {
    container(
        "t",
        V2,
        1,
        "{'id':'a','pk':'p','addr':{'city':'Oslo'}}",
        "{'id':'b','pk':'p','addr':null}",
        "{'id':'c','pk':'p'}");
    sql("SET spark.cosmos.read.pushDown.enabled = " + pushDown);

    assertThat(rows("SELECT id FROM t WHERE addr IS NOT NULL")).containsExactly("a");
    assertThat(rows("SELECT id FROM t WHERE addr IS NULL")).containsExactlyInAnyOrder("b", "c");
    assertThat(rows("SELECT id FROM t WHERE NOT (addr.city <=> 'Oslo')"))
        .containsExactlyInAnyOrder("b", "c");
  }

  @Test
  void theTopRowIsThatOfTheWholeContainer() {
    container(
        "t",
        V2,
        4,
        IntStream.rangeClosed(1, 40)
            .mapToObj(seq -> "{'id':'d%1$d','pk':'k%1$d','seq':%1$d}".formatted(seq))
            .toArray(String[]::new));

    assertThat(rows("SELECT seq FROM t ORDER BY seq DESC LIMIT 1")).containsExactly("40");
    failure(
            () ->
                rows(
                    read(
                        "seq INT",
                        "read.customQuery",
                        "SELECT TOP 1 c.seq FROM c ORDER BY c.seq DESC")))
        .contains("customQuery", "TOP");
  }

  /** One test, as filling the container takes longer than all its queries. */
  @Test
  void aLargeContainerCostsWhatIsAskedOfIt() {
    container("t", V2, 4, numbered(100_000));
    sql("DESCRIBE t"); // Samples the schema, before requests are counted.
    countTransfersNoDocument();
    limitFetchesNoMoreThanItselfFromEachRange();
    joinsCostWhatTheirKeysDo(false);
    joinsCostWhatTheirKeysDo(true);
    sql("DROP TABLE t");
  }

  private void countTransfersNoDocument() {
    clearRequests();
    assertThat(rows("SELECT count(*) FROM t")).containsExactly("100000");
    assertThat(queries()).isNotEmpty().allMatch(query -> query.query().contains("COUNT("));
    assertThat(documentsSent())
        .as("one partial count a page")
        .isLessThanOrEqualTo(queries().size());
  }

  private void limitFetchesNoMoreThanItselfFromEachRange() {
    clearRequests();
    assertThat(rows("SELECT * FROM t LIMIT 10")).hasSize(10).doesNotHaveDuplicates();
    assertThat(documentsSent()).isBetween(10, 40);
  }

  private void joinsCostWhatTheirKeysDo(boolean cached) {
    Dataset<Row> keys =
        spark.sql(
            "VALUES ('k1', 'd1'), ('k500', 'd500'), ('k99999', 'd99999'), ('k2', 'd3'), ('x', 'd4')"
                + " AS k(pk, id)");
    (cached ? keys.cache() : keys).createOrReplaceTempView("k");
    try {
      clearRequests();
      assertThat(rows("SELECT t.n FROM k JOIN t ON t.pk = k.pk AND t.id = k.id"))
          .containsExactlyInAnyOrder("1", "500", "99999");
      assertCostOfFiveKeys();
      clearRequests();
      assertThat(rows("SELECT * FROM k LEFT ANTI JOIN t ON t.pk = k.pk AND t.id = k.id"))
          .containsExactlyInAnyOrder("k2|d3", "x|d4");
      assertCostOfFiveKeys();
    } finally {
      keys.unpersist();
    }
  }

  private void assertCostOfFiveKeys() {
    assertThat(requests().stream().mapToInt(LoggedRequest::documents).sum()).isEqualTo(3);
    assertThat(queries().size() + requests(RequestKind.READ).size()).isBetween(1, 5);
  }
}
