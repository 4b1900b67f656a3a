package io.sparkcosmos.it;

import static org.assertj.core.api.Assertions.assertThat;

import io.sparkcosmos.emulator.Fault;
import io.sparkcosmos.emulator.Faults;
import io.sparkcosmos.emulator.LoggedRequest;
import io.sparkcosmos.emulator.When;
import java.time.Duration;
import java.util.List;
import java.util.Random;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.apache.spark.Success$;
import org.apache.spark.scheduler.SparkListener;
import org.apache.spark.scheduler.SparkListenerTaskEnd;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Scans give every document once, whatever happens meanwhile, without Spark's retries. */
@Timeout(300)
class ScanFaultsIT extends ScanTest {
  private static final int COUNT = 3000;
  private static final List<String> IDS =
      IntStream.range(0, COUNT).mapToObj(i -> "d" + i).sorted().toList();

  private final AtomicInteger failedTasks = new AtomicInteger();
  private final SparkListener listener =
      new SparkListener() {
        @Override
        public void onTaskEnd(SparkListenerTaskEnd end) {
          if (!end.reason().equals(Success$.MODULE$) && !end.taskInfo().killed()) {
            failedTasks.incrementAndGet();
          }
        }
      };

  @BeforeEach
  void fill() throws TimeoutException {
    container("t", V2, 2, numbered(COUNT));
    sql("SET spark.cosmos.read.maxItemCount=100");
    sql("DESCRIBE t");
    clearRequests();
    spark.sparkContext().listenerBus().waitUntilEmpty();
    spark.sparkContext().addSparkListener(listener);
  }

  @AfterEach
  void noTaskFailed() throws TimeoutException {
    spark.sparkContext().listenerBus().waitUntilEmpty();
    spark.sparkContext().removeSparkListener(listener);
    assertThat(failedTasks).hasValue(0);
  }

  @Test
  void aSplitAfterPageFiveResumesFromTheContinuation() {
    faults().on(When.queries().after(5).once(), Fault.split());

    assertEveryIdOnce("t");
    assertFired("split");
    assertThat(documentsSent()).isEqualTo(COUNT);
  }

  @Test
  void aSplitAfterPageFiveDoesNotDisturbAnInsertThatReads() {
    sql("CREATE TABLE copy (id STRING, pk STRING) USING cosmos.oltp PARTITIONED BY (pk)");
    faults().on(When.queries().after(5).once(), Fault.split());

    // A row read twice would become two documents.
    sql("INSERT INTO copy SELECT id, uuid() FROM t");

    assertEveryIdOnce("copy");
    assertFired("split");
  }

  @Test
  void aSplitDoesNotDisturbAnInsertIntoTheContainerThatItReads() {
    faults().on(When.queries().after(5).once(), Fault.split());

    sql("INSERT INTO t SELECT id, pk, n + 1 AS n FROM t");

    assertFired("split");
    assertThat(rows("SELECT count(*) FROM t WHERE n = substr(id, 2) + 1")).containsExactly("3000");
    assertEveryIdOnce("t");
  }

  @Test
  void rangesThatChangedSinceTheyWereCachedAreFollowed() {
    emulator.split(database, "t");
    assertEveryIdOnce("t");
    assertThat(queries()).anyMatch(request -> request.status() == 410);

    clearRequests();
    emulator.merge(database, "t");
    assertEveryIdOnce("t");
    assertThat(queries()).anyMatch(request -> request.status() == 410);
  }

  @ParameterizedTest
  @ValueSource(longs = {1, 2, 3})
  void everyFaultAtOnce(long seed) {
    Random random = new Random(seed);
    sql("SET spark.cosmos.read.partitioning.strategy=" + (seed == 2 ? "Aggressive" : "Default"));
    emulator.raggedPages(database, "t", seed);
    faults()
        .on(When.queries().after(random.nextInt(8)).once(), Fault.split())
        .on(When.queries().after(10 + random.nextInt(8)).once(), Fault.merge())
        .on(When.queries().after(20 + random.nextInt(8)).once(), Fault.split());
    for (Fault fault :
        List.of(
            Fault.refuse(408),
            Fault.refuse(500),
            Fault.refuse(503),
            Fault.throttle(Duration.ofMillis(5)),
            Fault.dropRequest())) {
      faults()
          .on(
              When.queries().after(random.nextInt(10)).every(7 + random.nextInt(5)).times(2),
              fault);
    }

    assertEveryIdOnce("t");
    assertFired("split", "merge", "dropRequest");
    assertThat(queries()).extracting(LoggedRequest::status).contains(408, 410, 429, 500, 503);
    assertThat(queries()).anyMatch(page -> page.status() == 200 && page.documents() == 0);
    assertThat(documentsSent()).isEqualTo(COUNT);
  }

  private void assertEveryIdOnce(String table) {
    assertThat(rows("SELECT id FROM " + table).stream().sorted().toList()).isEqualTo(IDS);
  }

  private void assertFired(String... names) {
    for (String name : names) {
      assertThat(emulator.requests().fired(database, "t", name)).as(name).isPositive();
    }
  }

  private Faults faults() {
    return emulator.faults(database, "t");
  }
}
