package io.sparkcosmos.it;

import static org.assertj.core.api.Assertions.assertThat;

import io.sparkcosmos.emulator.Fault;
import io.sparkcosmos.emulator.Faults;
import io.sparkcosmos.emulator.RequestKind;
import io.sparkcosmos.emulator.When;
import java.io.IOException;
import java.nio.file.Path;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.spark.SparkConf;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.functions;
import org.apache.spark.sql.streaming.StreamingQuery;
import org.apache.spark.sql.streaming.Trigger;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

/** Streams into the format and into a catalog's table. */
class SinkIT extends SinkTest {
  private static final String[] INCREMENTS = {TRANSACTIONAL, PATCH, ADD};

  private void counters() {
    container("t", KEY, 2, row("a", "p", 0), row("b", "p", 0), row("c", "q", 0));
  }

  private void feedOnes(int batches) throws IOException {
    for (int i = 0; i < batches; i++) {
      feed(row("a", "p", 1), row("c", "q", 1), row("b", "p", 1));
    }
  }

  @ParameterizedTest
  @CsvSource({
    "FORMAT, ItemOverwrite, false, 5 6", "SQL, ItemOverwrite, true, 5 6",
    "SQL, ItemAppend, false, 1 6", "FORMAT, ItemBulkUpdate, true, 5 6",
    "SQL, ItemPatchIfExists, false, 5", "FORMAT, ItemDelete, false, ''",
    "SQL, ItemOverwriteIfNotModified, false, 1 6", "FORMAT, ItemDeleteIfNotModified, false, 1"
  })
  void strategiesSurviveAReplay(
      Route route, String strategy, boolean transactional, String expected) throws Exception {
    container("t", KEY, 1, row("a", "p", 1));
    feed(row("a", "p", 5), row("b", "p", 6));
    Dataset<Row> rows = input(COLUMNS);
    if (strategy.endsWith("IfNotModified")) {
      rows =
          rows.selectExpr(
              "*", strategy.contains("Delete") ? "'stale' _etag" : "string(NULL) _etag");
    }
    String[] options = {"write.strategy=" + strategy, "write.bulk.transactional=" + transactional};

    drain(route, rows, options);
    forgetCommit(0);
    drain(route, rows, options);

    assertThat(totals("t").stream().map(String::valueOf).collect(Collectors.joining(" ")))
        .isEqualTo(expected);
    assertThat(markerEpochs()).isEmpty();
  }

  @ParameterizedTest
  @EnumSource
  void aReplayInAnotherShapeRepeatsNoIncrement(Route route) throws Exception {
    counters();
    feedOnes(2);
    feed(row("a", "p", 1), row("a", "p", 10), row("c", "q", 1), row("b", "p", 1));
    drain(route, input(COLUMNS), INCREMENTS);
    // The first epoch of a run may have had a twin. The second's went when the third committed.
    assertThat(markerEpochs()).containsExactly(0, 0, 2, 2);

    forgetCommit(2);
    feedOnes(1);
    drain(
        route, input(COLUMNS).repartition(3, functions.col("n"), functions.col("id")), INCREMENTS);

    assertThat(totals("t")).containsExactly(14, 4, 4);
  }

  @ParameterizedTest
  @EnumSource
  void aCheckpointRolledBackPastItsMarkersIsRefused(Route route) throws Exception {
    counters();
    feedOnes(3);
    drain(route, input(COLUMNS), INCREMENTS);
    forgetCommit(2);
    forget("offsets", 2);
    forgetCommit(1);

    failure(() -> drain(route, input(COLUMNS), INCREMENTS))
        .contains("Cannot write epoch 1", "epoch 2 has been written since");
    assertThat(totals("t")).containsExactly(3, 3, 3);
  }

  @ParameterizedTest
  @EnumSource
  void anEpochThatFailedHalfwayIsCompleted(Route route) throws Exception {
    counters();
    feedOnes(2);
    Faults faults = emulator.faults(database, "t");
    faults.on(When.batches().after(3), Fault.refuse(403));
    failure(() -> drain(route, input(COLUMNS), INCREMENTS)).contains("403");
    assertThat(totals("t")).contains(1, 2);

    faults.clear();
    faults.on(When.batches().times(2), Fault.dropReply());
    drain(route, input(COLUMNS), INCREMENTS);

    assertThat(totals("t")).containsExactly(2, 2, 2);
  }

  @ParameterizedTest
  @EnumSource
  void aRunningStreamQueriesNothingAndAnEmptyEpochIsFree(Route route) throws Exception {
    container("t", KEY, 1, row("a", "p", 0), row("b", "p", 0), row("c", "q", 0));
    feedOnes(2);
    StreamingQuery query =
        start(route, writer(input(COLUMNS)).trigger(Trigger.ProcessingTime(0)), INCREMENTS);
    query.processAllAvailable();

    clearRequests();
    feedOnes(2);
    query.processAllAvailable();
    assertThat(sizes(RequestKind.BATCH)).containsExactlyInAnyOrder(3, 2, 3, 2);
    assertThat(sizes(RequestKind.BULK)).as("deleted markers").containsExactly(2, 2);
    assertThat(requests()).hasSize(6);

    clearRequests();
    feed();
    query.processAllAvailable();
    assertThat(query.lastProgress().batchId()).isGreaterThanOrEqualTo(4);
    assertThat(requests()).isEmpty();
    assertThat(markerEpochs()).containsExactly(0, 0, 3, 3);
    assertThat(totals("t")).containsExactly(4, 4, 4);
  }

  @ParameterizedTest
  @EnumSource
  void rawBodiesKeepNullAndAbsentLevelsApart(Route route) throws Exception {
    container("t", "{'paths':['/a/b','/c'],'kind':'MultiHash','version':2}", 2);
    String[] bodies = {
      "{'id':'1','a':{'b':null},'c':1}", "{'id':'1','a':{},'c':1}",
          "{'id':'1','a':{'b':'x'},'c':1}",
      "{'id':'2','a':{'b':null},'c':1}", "{'id':'2','c':1}", "{'id':'2','a':{'b':'x'},'c':1.0}"
    };
    feed(bodies);
    Dataset<Row> raw =
        spark.readStream().text(folder.resolve("in").toString()).toDF("_rawBody").repartition(3);

    drain(route, raw, TRANSACTIONAL);

    assertThat(documents("t")).hasSize(6);
    assertThat(sizes(RequestKind.BATCH)).containsExactly(2, 2, 2);
  }

  @ParameterizedTest
  @EnumSource
  void updateModeUpsertsAndWhatWouldLoseDataIsRefused(Route route) throws Exception {
    container("t", KEY, 1, row("old", "p", 7));
    spark.conf().set("spark.sql.shuffle.partitions", 1);
    feed(row("a", "p", 1));
    feed(row("a", "p", 2));
    Dataset<Row> sums = input(COLUMNS).groupBy("id", "pk").agg(functions.sum("n").as("n"));

    failure(() -> start(route, writer(sums).outputMode("complete")).awaitTermination())
        .contains("complete mode", "Use update mode");
    failure(() -> start(route, writer(sums).outputMode("update"), INCREMENTS).awaitTermination())
        .contains("would apply each time");
    failure(
            () ->
                start(route, writer(sums).outputMode("update"), "write.strategy=ItemAppend")
                    .awaitTermination())
        .contains("only its first version");
    start(route, writer(sums).outputMode("update")).awaitTermination();

    assertThat(totals("t")).containsExactly(3, 7);
  }

  @ParameterizedTest
  @EnumSource
  void whatAReplayWouldDoubleIsRefusedUnsent(Route route) throws Exception {
    container("t", "{'paths':['/id'],'kind':'Hash','version':2}", 1, row("a", "p", 1));
    feed(row("a", "p", 1));

    failure(() -> drain(route, input(COLUMNS), PATCH, ADD)).contains("could apply twice");
    failure(() -> drain(route, input(COLUMNS), INCREMENTS)).contains("has the path /id");
    failure(() -> drain(route, addedToTarget())).contains("reads its target");
    assertThat(totals("t")).containsExactly(1);
  }

  @ParameterizedTest
  @EnumSource
  void aStreamJoinedToItsTargetAppliesOnce(Route route) throws Exception {
    counters();
    feedOnes(1);
    drain(route, addedToTarget(), TRANSACTIONAL);
    forgetCommit(0);
    drain(route, addedToTarget(), TRANSACTIONAL);

    assertThat(totals("t")).containsExactly(1, 1, 1);
  }

  private Dataset<Row> addedToTarget() {
    return input(COLUMNS)
        .as("s")
        .join(spark.table(table("t")).as("t"), "id")
        .selectExpr("id", "s.pk", "s.n + t.n AS n");
  }

  @Test
  void continuousTriggersAreRefused() {
    counters();
    Dataset<Row> rate =
        spark.readStream().format("rate").load().selectExpr("string(value) id", "'p' pk");
    Trigger continuous = Trigger.Continuous(1000);

    failure(() -> start(Route.SQL, writer(rate).trigger(continuous)).awaitTermination())
        .contains("with a continuous trigger");
    failure(() -> start(Route.FORMAT, writer(rate).trigger(continuous)).awaitTermination())
        .contains("ContinuousTrigger");
    assertThat(documents("t")).hasSize(3);
  }

  @Test
  void declaredColumnsAreMatchedByNameAndChecked() throws Exception {
    sql("CREATE TABLE t (id STRING, pk STRING, n BIGINT, note STRING) PARTITIONED BY (pk)");
    feed(row("a", "p", 1));

    failure(() -> drain(Route.SQL, input(COLUMNS).selectExpr("*", "1 m"))).contains("no column m");
    failure(() -> drain(Route.SQL, input("id STRING, pk STRING, n STRING")))
        .contains("n is STRING in the stream and BIGINT in the table");
    drain(Route.SQL, input(COLUMNS).selectExpr("n AS N", "pk AS PK", "id"));

    assertDocuments(row("a", "p", 1));
  }

  @ParameterizedTest
  @EnumSource
  void badRowsGoToTheQuarantine(Route route) throws Exception {
    container("t", KEY, 1);
    feed(row("a/", "p", 1), row("b", "p", 2));
    feed(row("c", "p", 3), row("d/", "p", 4));
    Path rejected = folder.resolve("rejected");

    drain(route, input(COLUMNS), "write.quarantine.path=" + rejected.toUri());

    assertThat(totals("t")).containsExactly(2, 3);
    assertThat(rows("SELECT id FROM json.`" + rejected.toUri() + "` ORDER BY 1"))
        .containsExactly("a/", "d/");
  }

  @ParameterizedTest
  @EnumSource
  void theServersLimitsHold(Route route) throws Exception {
    container("t", KEY, 1);
    feed(IntStream.range(0, 20).mapToObj(i -> row("r" + i, "p", i)).toArray(String[]::new));
    SparkConf server = spark.sparkContext().conf();
    server.set("spark.cosmos.server.readOnly", "true");
    try {
      failure(() -> drain(route, input(COLUMNS))).contains("read-only");
    } finally {
      server.remove("spark.cosmos.server.readOnly");
    }
    assertThat(documents("t")).isEmpty();

    drain(route, input(COLUMNS), "throughputControl.targetThroughput=200");

    assertThat(documents("t")).hasSize(20);
    assertThat(sizes(RequestKind.BULK)).as("a batch that the cap has sliced").doesNotContain(20);
  }
}
