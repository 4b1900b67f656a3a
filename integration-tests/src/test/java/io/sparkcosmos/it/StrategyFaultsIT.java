package io.sparkcosmos.it;

import static org.assertj.core.api.Assertions.assertThat;

import io.sparkcosmos.emulator.Fault;
import io.sparkcosmos.emulator.Faults;
import io.sparkcosmos.emulator.When;
import java.time.Duration;
import java.util.List;
import java.util.SplittableRandom;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.spark.scheduler.SparkListener;
import org.apache.spark.scheduler.SparkListenerTaskStart;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

/** Each strategy, with and without transactions, changes each document exactly once. */
class StrategyFaultsIT extends FaultTest {
  private static final int KEYS = 24;
  private static final int ROWS = 3 * KEYS;

  static Stream<Arguments> everyStrategy() {
    return Stream.of(Change.values())
        .flatMap(change -> Stream.of(Arguments.of(change, false), Arguments.of(change, true)));
  }

  @ParameterizedTest
  @MethodSource("everyStrategy")
  void lostRepliesAndLateRequestsChangeNothing(Change change, boolean transactional) {
    Dataset<Row> source = prepare(change, ROWS, KEYS);
    When sent = change.requests();
    faults()
        .on(sent.inRange("0").once(), Fault.dropReply())
        .on(sent.inRange("1").once(), Fault.failAfterCommit(408))
        .on(sent.inRange("2").once(), Fault.landLate(1))
        .on(sent.inRange("3").once(), Fault.landLate());

    write(source, change, transactional);
    assertChanged(change, ROWS, KEYS);
    faults().release();

    assertChanged(change, ROWS, KEYS);
    assertThat(Stream.of("dropReply", "failAfterCommit", "landed").map(this::fired))
        .containsExactly(1, 1, 2);
  }

  @ParameterizedTest
  @MethodSource("everyStrategy")
  void aTaskThatDiesAfterSomeCommitsIsRetried(Change change, boolean transactional)
      throws Exception {
    Dataset<Row> source = prepare(change, ROWS, KEYS);
    // With one attempt for each row, the first lost reply is the end of its task.
    sql("SET spark.cosmos.write.maxRetryCount=1");
    faults().on(change.requests().after(2).once(), Fault.dropReply());

    if (change.increments() && !transactional) {
      // No marker tells the next attempt which increments were made.
      failure(() -> write(source, change, false)).containsIgnoringCase("outcome unknown");
      assertThat(rows("SELECT DISTINCT qty FROM t")).contains("11").isSubsetOf("10", "11");
    } else {
      assertThat(retriedTasks(() -> write(source, change, transactional))).isEqualTo(1);
      assertChanged(change, ROWS, KEYS);
    }
  }

  @ParameterizedTest
  @CsvSource({
    "OVERWRITE, false, 1",
    "APPEND, false, 2",
    "APPEND, true, 3",
    "INCREMENT, false, 4",
    "INCREMENT, true, 5",
    "BULK_UPDATE, true, 6",
    "DELETE_IF_NOT_MODIFIED, true, 7"
  })
  void aStormOfFaultsChangesNothing(Change change, boolean transactional, long seed) {
    // Half of the groups have one row and half have two, which are guarded differently.
    int rows = 240;
    int keys = 160;
    Dataset<Row> source = prepare(change, rows, keys);
    sql("SET spark.cosmos.write.bulk.maxBatchSize=" + (transactional ? 100 : 4));
    SplittableRandom seeds = new SplittableRandom(seed);
    List<Fault> storm =
        List.of(
            Fault.throttle(Duration.ofMillis(2)),
            Fault.refuse(449),
            Fault.refuse(503),
            Fault.failAfterCommit(500),
            Fault.dropRequest(),
            Fault.dropReply(),
            Fault.delay(Duration.ofMillis(10)),
            Fault.landLate(3),
            Fault.landLate());
    storm.forEach(
        fault -> faults().on(When.requests().withProbability(0.025, seeds.nextLong()), fault));
    faults()
        .lagReplica(Faults.Lag.REFUSES_ONCE)
        .on(
            When.operations().withProbability(0.02, seeds.nextLong()),
            Fault.throttle(Duration.ZERO))
        .on(When.writes().after(10).once(), Fault.split())
        .on(When.writes().after(30).once(), Fault.merge());

    write(source, change, transactional);
    faults().clear();

    assertChanged(change, rows, keys);
    assertThat(requests().stream().flatMap(request -> request.faults().stream()).distinct())
        .contains("split", "merge")
        .hasSizeGreaterThan(5);
  }

  /** Stores what the change needs, and gives its rows, which no longer depend on the container. */
  private Dataset<Row> prepare(Change change, int rows, int keys) {
    if (change != Change.APPEND) {
      put("t", documents(rows, keys, Change.QTY_BEFORE).toArray(String[]::new));
    }
    Dataset<Row> source =
        spark.sql(
            change.needsEtag()
                ? "SELECT id, pk, 1 AS qty, _etag FROM t"
                : "SELECT concat('d', id) id, concat('k', id %% %d) pk, 1 qty FROM range(0, %d, 1, 1)"
                    .formatted(keys, rows));
    return spark.createDataFrame(source.collectAsList(), source.schema()).coalesce(1);
  }

  private void write(Dataset<Row> source, Change change, boolean transactional) {
    source
        .write()
        .format("cosmos.oltp")
        .options(options("t"))
        .options(change.options())
        .option(TRANSACTIONAL, transactional)
        .mode("append")
        .save();
  }

  private void assertChanged(Change change, int rows, int keys) {
    assertThat(stored())
        .containsExactlyInAnyOrderElementsOf(
            documents(change.deletes() ? 0 : rows, keys, change.qtyAfter()));
  }

  private static List<String> documents(int rows, int keys, int qty) {
    return IntStream.range(0, rows).mapToObj(n -> document("d" + n, "k" + n % keys, qty)).toList();
  }

  private int retriedTasks(Runnable job) throws Exception {
    AtomicInteger retried = new AtomicInteger();
    SparkListener listener =
        new SparkListener() {
          @Override
          public void onTaskStart(SparkListenerTaskStart start) {
            retried.addAndGet(Math.min(1, start.taskInfo().attemptNumber()));
          }
        };
    spark.sparkContext().listenerBus().waitUntilEmpty();
    spark.sparkContext().addSparkListener(listener);
    try {
      job.run();
      spark.sparkContext().listenerBus().waitUntilEmpty();
    } finally {
      spark.sparkContext().removeSparkListener(listener);
    }
    return retried.get();
  }
}
