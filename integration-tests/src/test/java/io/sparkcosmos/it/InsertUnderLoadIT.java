package io.sparkcosmos.it;

import static org.assertj.core.api.Assertions.assertThat;

import io.sparkcosmos.emulator.Fault;
import io.sparkcosmos.emulator.Faults;
import io.sparkcosmos.emulator.LoggedRequest;
import io.sparkcosmos.emulator.RequestKind;
import io.sparkcosmos.emulator.When;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** INSERT against a container that throttles, stalls, splits and lags. */
class InsertUnderLoadIT extends FaultTest {
  private static final Duration PATIENCE = Duration.ofMinutes(2);

  /** Less than a request's timeout, so that waiting one out cannot pass for stopping. */
  private static final Duration PROMPTLY = Duration.ofSeconds(40);

  @ParameterizedTest
  @CsvSource({"false, 10000", "true, 200"})
  void everyThirdOperationIsThrottled(boolean transactional, int rows) {
    spark.conf().set(TRANSACTIONAL, transactional);
    faults().on(When.operations().every(3), Fault.throttle(Duration.ofMillis(1)));

    sql(insert(rows, rows / 2));

    assertThat(documents("t")).hasSize(rows);
    assertThat(fired("throttle")).isGreaterThanOrEqualTo(rows / 3);
  }

  @Test
  void provisionedThroughputSlowsTheWriteAndLosesNothing() {
    sql(
        "CREATE TABLE small (id STRING, pk STRING, qty INT) USING cosmos.oltp PARTITIONED BY (pk) TBLPROPERTIES (manualThroughput = '4000')");
    emulator.faults(database, "small").enforceThroughput();

    sql("INSERT INTO small SELECT string(id), 'p', 1 FROM range(0, 300, 1, 1)");

    assertThat(documents("small")).hasSize(300);
    assertThat(emulator.requests().fired(database, "small", "throughput")).isPositive();
  }

  @Test
  void aStalledReplyIsGivenUpAfterTheRequestTimeout() {
    sql("SET spark.cosmos.requestTimeoutSeconds=1");
    faults().on(When.writes().once(), Fault.stallReply());

    assertThat(start(insert(1000, 1000))).succeedsWithin(PROMPTLY);

    assertThat(documents("t")).hasSize(1000);
    assertThat(requests(RequestKind.BULK).stream().mapToInt(LoggedRequest::operations).sum())
        .isGreaterThan(1000);
  }

  @Test
  void aWriteThatIsNeverAnsweredSaysThatItsOutcomeIsUnknown() {
    sql("SET spark.cosmos.write.maxRetryCount=2");
    faults().on(When.writes(), Fault.dropReply());

    failure("INSERT INTO t VALUES ('a', 'p', 1)").contains("Outcome unknown", "\"a\"");

    assertThat(fired("dropReply")).as("two tries in each of three task attempts").isEqualTo(6);
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void partitionsSplitAndMergeDuringTheWrite(boolean transactional) {
    spark.conf().set(TRANSACTIONAL, transactional);
    sql("SET spark.cosmos.write.strategy=ItemAppend");
    faults()
        .on(When.writes().after(5).once(), Fault.split())
        .on(When.writes().after(15).once(), Fault.split())
        .on(When.writes().after(25).once(), Fault.merge());

    sql(insert(3000, 100));

    assertThat(documents("t")).as("and no marker").hasSize(3000);
    assertThat(fired("merge")).isEqualTo(1);
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void aHotPartitionDoesNotStallTheRest(boolean transactional) {
    spark.conf().set(TRANSACTIONAL, transactional);
    long cold =
        sql("SELECT count(*) FROM range(4000) WHERE cosmos.system.feed_bucket(4, '%s', concat('k', id %% 200)) > 0"
                .formatted(json(KEY)))
            .get(0)
            .getLong(0);
    faults().on(When.writes().inRange("0"), Fault.throttle(Duration.ofMillis(20)));

    CompletableFuture<?> job = start(insert(4000, 200));
    waitUntil("the cold rows are in", PATIENCE, () -> job.isDone() || operationsApplied() >= cold);

    assertThat(job).isNotDone();
    assertThat(documents("t")).hasSize((int) cold);
    faults().clear();
    job.join();
    assertThat(documents("t")).hasSize(4000);
  }

  @ParameterizedTest
  @CsvSource({"false, stallReply", "true, stallReply", "false, throttle", "true, throttle"})
  void cancellingEndsTasksThatWaitForTheService(boolean transactional, String fault) {
    spark.conf().set(TRANSACTIONAL, transactional);
    sql("SET spark.cosmos.write.bulk.maxPendingOperations=200");
    faults()
        .on(
            When.writes(),
            fault.equals("throttle") ? Fault.throttle(Duration.ofMinutes(1)) : Fault.stallReply());
    CompletableFuture<?> job = start(insert(5000, 500));
    waitUntil("the write has begun", PATIENCE, () -> job.isDone() || fired(fault) > 0);

    spark.sparkContext().cancelJobGroup(database);

    failure(job::join).contains("cancelled");
    waitUntil("the tasks have ended", PROMPTLY, () -> runningTasks() == 0);
    faults().clear();
    assertThat(sql("SELECT id FROM t")).as("no more than was in flight").hasSizeLessThan(1000);
  }

  @ParameterizedTest
  @EnumSource(Faults.Lag.class)
  void aStatementSeesEarlierWritesThoughAReplicaLags(Faults.Lag lag) {
    faults().lagReplica(lag);
    put("t", document("unseen", "k0", 1));
    assertThat(rows("SELECT id FROM t")).isEmpty();

    sql(insert(100, 100));

    assertThat(rows("SELECT id FROM t")).hasSize(101);
  }

  private static String insert(int rows, int keys) {
    return "INSERT INTO t SELECT string(id), concat('k', id %% %d), 1 FROM range(0, %d, 1, 1)"
        .formatted(keys, rows);
  }

  private int operationsApplied() {
    return requests().stream()
        .filter(request -> request.status() == 200)
        .mapToInt(LoggedRequest::operations)
        .sum();
  }

  private int runningTasks() {
    return Stream.of(spark.sparkContext().statusTracker().getExecutorInfos())
        .mapToInt(executor -> executor.numRunningTasks())
        .sum();
  }
}
