package io.sparkcosmos.it;

import static org.assertj.core.api.Assertions.assertThat;

import io.sparkcosmos.emulator.Fault;
import io.sparkcosmos.emulator.When;
import java.time.Duration;
import java.util.Collections;
import org.apache.spark.api.java.JavaSparkContext;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Overwrites beside a rival, and while things break. */
class OverwriteFaultsIT extends FaultTest {
  private static final String OVERWRITE = "INSERT OVERWRITE t VALUES ('new', 'p', 0)";

  @BeforeEach
  void fill() {
    put("t", document("a", "p", 1), document("late", "p", 2), document("old", "q", 3));
  }

  @Test
  void whatARivalWritesMeanwhileSurvives() {
    faults()
        .on(
            When.writes().containing("new").once(),
            Fault.before(() -> put("t", document("a", "p", 7), document("b", "p", 8))))
        .on(
            When.writes().containing("late").once(),
            Fault.before(() -> put("t", document("late", "p", 9))));

    assertThat(summaryOf(OVERWRITE))
        .hasLineCount(1)
        .contains("1 row written, 1 deleted, 2 kept for other writers, 1 changed or gone");
    assertThat(stored())
        .containsExactly(
            document("a", "p", 7),
            document("b", "p", 8),
            document("late", "p", 9),
            document("new", "p", 0));
  }

  @ParameterizedTest
  @ValueSource(strings = {"", " WHERE 1 = 1"})
  void aDeleteOfEverythingTakesARivalsNewVersionToo(String where) {
    faults()
        .on(
            When.writes().containing("late").once(),
            Fault.before(() -> put("t", document("late", "p", 9))));

    sql("DELETE FROM t" + where);
    assertThat(stored()).isEmpty();
  }

  @Test
  void aTruncationLeavesARivalsNewVersion() {
    faults()
        .on(
            When.writes().containing("late").once(),
            Fault.before(() -> put("t", document("late", "p", 9))));

    sql("TRUNCATE TABLE t");
    assertThat(stored()).containsExactly(document("late", "p", 9));
  }

  @Test
  void aDeleteOfEverythingThroughAViewNeverSucceedsWithASurvivor() {
    spark.table("t").createOrReplaceTempView("v");
    faults()
        .on(
            When.writes().containing("late").once(),
            Fault.before(() -> put("t", document("late", "p", 9))));

    failure("DELETE FROM v").contains("late");
    assertThat(stored()).containsExactly(document("late", "p", 9));
  }

  @Test
  void lostRepliesThrottlesAndSplitsChangeNothing() {
    faults()
        .on(When.writes().every(2).times(4), Fault.dropReply())
        .on(When.operations().every(7).times(5), Fault.throttle(Duration.ofMillis(1)))
        .on(When.writes().once(), Fault.split());

    sql("INSERT OVERWRITE t SELECT IF(id = 0, 'a', 'r' || id), 'p', 5 FROM range(40)");

    assertThat(fired("dropReply")).isPositive();
    assertThat(rows("SELECT qty, count(*) FROM t GROUP BY qty")).containsExactly("5|40");
  }

  @Test
  void aLostRecordFailsTheStatementAndDeletesNothing() {
    faults()
        .on(
            When.writes().once(),
            Fault.before(
                () -> {
                  int record =
                      Collections.max(
                          new JavaSparkContext(spark.sparkContext()).getPersistentRDDs().keySet());
                  spark.sparkContext().env().blockManager().master().removeRdd(record, true);
                }));

    failure(OVERWRITE).contains("old documents may remain");
    assertThat(stored()).hasSize(4);
  }

  private String summaryOf(String statement) {
    return Logs.summaries(() -> sql(statement));
  }
}
