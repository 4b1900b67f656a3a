package io.sparkcosmos.it.feed;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.ObjectMapper;
import io.sparkcosmos.emulator.Fault;
import io.sparkcosmos.emulator.LoggedRequest;
import io.sparkcosmos.emulator.When;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import org.apache.commons.io.FileUtils;
import org.apache.spark.api.java.function.VoidFunction2;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.streaming.StreamingQuery;
import org.apache.spark.sql.streaming.Trigger;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class FeedStreamIT extends FeedTest {
  @Test
  void aFeedThatEndsEarlyFailsTheBatchAndLosesNothing() throws Exception {
    create(1);
    writeEach(0, 50);
    faults().on(When.changeFeed(), Fault.endFeedAfter(30));
    failure(() -> drain(stream(Map.of(), "n"))).contains("short of the planned end");
    assertThat(checkpoint.resolve("commits/0")).doesNotExist();

    faults().clear();
    assertThat(drain(stream(Map.of(), "n"))).isEqualTo(numbers(0, 50));
  }

  @Test
  void aFeedThatPausesIsWaitedFor() throws Exception {
    create(1);
    writeEach(0, 50);
    faults().on(When.changeFeed().times(5), Fault.endFeedAfter(30));
    assertThat(drain(stream(Map.of(), "n"))).isEqualTo(numbers(0, 50));
  }

  @Test
  void availableNowDrainsTheBacklogInBoundedBatchesAndLeavesWhatCameLater() throws Exception {
    create(4);
    writeEach(0, 10_000);
    faults().on(When.changeFeed().after(4).once(), Fault.before(() -> writeEach(10_000, 10_005)));
    Map<String, String> options = Map.of(HINT, "1000");

    assertThat(drain(stream(options, "n")).stream().map(Integer::valueOf).sorted())
        .isEqualTo(IntStream.range(0, 10_000).boxed().toList());
    assertThat(batches).hasSize(10).allMatch(batch -> batch.size() == 1000);
    assertThat(feedRequests().stream().mapToInt(LoggedRequest::documents).sum())
        .as("documents paid for")
        .isLessThan(12_500);
    assertThat(drain(stream(options, "n"))).hasSameElementsAs(numbers(10_000, 10_005)).hasSize(5);
  }

  @Test
  void theHintCountsChangesThoughATransactionHasOneLsn() throws Exception {
    create(1);
    sql("SET spark.cosmos.write.bulk.transactional=true");
    sql("INSERT INTO t SELECT string(id), string(id DIV 50), id FROM range(2000)");
    assertThat(drain(stream(Map.of(HINT, "500"), "n"))).hasSize(2000);
    assertThat(batches).hasSize(4).allMatch(batch -> batch.size() == 500);
  }

  @Test
  void theHintHoldsWhereASparseHistoryTurnsDense() throws Exception {
    create(1);
    for (int n = 0; n < 6000; n++) {
      write(n % 100 == 0 ? "kept" + n : "hot", "k", n);
    }
    writeEach(0, 1500);
    assertThat(drain(stream(Map.of(HINT, "300"), "n"))).hasSize(60 + 1 + 1500);
    assertThat(batches).hasSizeLessThan(16).allMatch(batch -> batch.size() <= 600);
  }

  @Test
  void oneKeysRangeSurvivesASplitAndStaysAliveWhenIdle() throws Exception {
    create(4);
    String range =
        rows("SELECT cosmos.system.feed_range('{\"paths\":[\"/pk\"],\"kind\":\"Hash\",\"version\":2}', 'p1')")
            .get(0);
    Map<String, String> options = Map.of(RANGES, range);
    write("a", "p1", 1);
    write("a", "p2", 2);
    assertThat(drain(stream(options, "pk", "n"))).containsExactly("p1|1");

    write("b", "p1", 3);
    emulator.split(database, "t");
    write("b", "p2", 4);
    write("c", "p1", 5);
    batches.clear();
    StreamingQuery query = collecting(stream(options, "pk", "n")).start();
    query.processAllAvailable();
    query.processAllAvailable();
    write("d", "p1", 6);
    query.processAllAvailable();
    assertThat(query.isActive()).isTrue();
    assertThat(received()).containsExactly("p1|3", "p1|5", "p1|6");
  }

  @ParameterizedTest
  @ValueSource(longs = {1, 2, 3})
  void everyChangeArrivesOnceThroughSplitsMergesAndFaults(long seed) throws Exception {
    create(3);
    Random random = new Random(seed);
    emulator.pageLimit(database, "t", 9);
    faults()
        .on(When.changeFeed().withProbability(0.05, seed).times(3), Fault.split())
        .on(When.changeFeed().withProbability(0.05, seed + 100), Fault.merge())
        .on(When.changeFeed().withProbability(0.05, seed + 200), Fault.dropReply())
        .on(
            When.changeFeed().withProbability(0.05, seed + 300),
            Fault.throttle(Duration.ofMillis(1)));
    List<String> all = new ArrayList<>();
    for (int round = 0; round < 3; round++) {
      writeEach(100 * round, 100 * round + 50);
      emulator.repartition(database, "t", 1 + random.nextInt(5));
      writeEach(100 * round + 50, 100 * round + 100);
      all.addAll(drain(stream(Map.of(HINT, "60"), "n")));
    }
    assertThat(all).containsExactlyInAnyOrderElementsOf(numbers(0, 300));
  }

  @Test
  void anIdleTriggerCostsOneRequestForEachPartition() throws Exception {
    create(4);
    writeEach(0, 20);
    Map<String, String> options = Map.of(HINT, "1000");
    drain(stream(options, "n"));
    clearRequests();
    assertThat(drain(stream(options, "n"))).isEmpty();
    assertThat(batches).isEmpty();
    assertThat(requests()).hasSize(4).allMatch(request -> request.status() == 304);
  }

  @Test
  void anIdleStreamSlowsDownAndStopsWithoutAnError() throws Exception {
    create(1);
    Map<String, String> options = Map.of("spark.cosmos.changeFeed.idlePollIntervalInMS", "60000");
    StreamingQuery query = collecting(stream(options, "n")).start();
    query.processAllAvailable();
    assertThat(query.awaitTermination(1500)).isFalse();
    query.stop();
    assertThat(query.exception().isDefined()).isFalse();
    assertThat(feedRequests()).as("pauses that double from 20 ms").hasSizeLessThan(14);
  }

  @Test
  void progressReportsTheLag() throws Exception {
    create(1);
    writeEach(0, 30);
    StreamingQuery query =
        collecting(stream(Map.of(HINT, "10"), "n")).trigger(Trigger.AvailableNow()).start();
    query.awaitTermination();
    assertThat(query.recentProgress())
        .filteredOn(progress -> progress.numInputRows() > 0)
        .extracting(progress -> progress.sources()[0].metrics().get("lsnsBehind"))
        .containsExactly("20", "10", "0");
  }

  @Test
  void nowDoesNotMoveWhenTheFirstBatchFails() throws Exception {
    create(2);
    writeEach(0, 5);
    VoidFunction2<Dataset<Row>, Long> crash =
        (batch, number) -> {
          throw new IllegalStateException("crash");
        };
    Dataset<Row> stream = stream(Map.of(START, "Now"), "n");
    failure(() -> collecting(stream).foreachBatch(crash).start().awaitTermination())
        .contains("crash");
    FileUtils.cleanDirectory(checkpoint.resolve("offsets").toFile());
    writeEach(5, 10);
    assertThat(drain(stream)).containsExactlyInAnyOrderElementsOf(numbers(5, 10));
  }

  @Test
  void allVersionsGiveEveryChangeInOrderAndNoMarker() throws Exception {
    create(2);
    write("old", "k", 0);
    Dataset<Row> stream = stream(ALL_VERSIONS, "operationType", "id", "pk", "n", "_ts > 0");
    assertThat(drain(stream)).isEmpty();

    write("a", "k", 1);
    write("a", "k", 2);
    emulator.split(database, "t");
    sql("SET spark.cosmos.write.bulk.transactional=true");
    sql("DELETE FROM t WHERE pk = 'k' AND n >= 0");
    assertThat(drain(stream))
        .startsWith("create|a|k|1|true", "replace|a|k|2|true")
        .contains("delete|a|k|NULL|true", "delete|old|k|NULL|true")
        .hasSize(4);
  }

  @Test
  void aStreamGivesTheWholeDocumentAndNoneForADelete() throws Exception {
    create(1);
    // Spark 3.5 does not resolve a hidden column of a stream.
    Dataset<Row> feed =
        spark.version().startsWith("3.")
            ? spark
                .readStream()
                .format(FORMAT)
                .options(options("t"))
                .options(ALL_VERSIONS)
                .option(INFER, false)
                .load()
            : spark.readStream().options(ALL_VERSIONS).table(changes);
    Dataset<Row> stream =
        feed.selectExpr("id", "get_json_object(_rawBody, '$.extra')", "_rawBody IS NULL");
    drain(stream);
    put("t", "{'id':'a','pk':'k','extra':7}");
    emulator.delete(database, "t", json("{'id':'a','pk':'k'}"));
    assertThat(drain(stream)).containsExactly("a|7|false", "a|NULL|true");
  }

  @Test
  void aCheckpointRefusesAnotherContainerModeOrRange() throws Exception {
    create(2);
    writeEach(0, 5);
    drain(stream(Map.of(), "n"));
    failure(() -> drain(stream(ALL_VERSIONS, "n"))).contains(MODE + " set to LatestVersion");
    failure(() -> drain(stream(Map.of(RANGES, "-20"), "n"))).contains(RANGES + " set to -FF");

    sql("DROP TABLE t");
    create(2);
    writeEach(0, 9);
    failure(() -> drain(stream(Map.of(), "n"))).contains("dropped and created again");
  }

  @Test
  void aPropertyThatTurnsUpLaterDoesNotTakeOverTheFeedsColumn() throws Exception {
    container("t", "{'paths':['/pk'],'kind':'Hash','version':2}", 1);
    drain(stream(ALL_VERSIONS, "operationType"));
    put("t", "{'id':'a','pk':'k','operationType':'refund'}");
    sql("REFRESH TABLE t");
    failure(() -> drain(stream(ALL_VERSIONS, "operationType")))
        .contains("are now [_operationType]");

    sql("ALTER TABLE t DROP COLUMN operationType");
    assertThat(drain(stream(ALL_VERSIONS, "operationType"))).containsExactly("create");
  }

  @Test
  void aRunningStreamFailsWhenItsContainerIsRecreated() throws Exception {
    create(1);
    StreamingQuery query = collecting(stream(Map.of(), "n")).start();
    query.processAllAvailable();
    sql("DROP TABLE t");
    create(1);
    failure(query::awaitTermination).contains("dropped");
  }

  @Test
  void anOffsetBeyondTheBackupsIsAnErrorWithItsRemedy() throws Exception {
    create(1);
    drain(stream(ALL_VERSIONS, "n"));
    writeEach(0, 3);
    emulator.expireHistory(database, "t");
    failure(() -> drain(stream(ALL_VERSIONS, "n")))
        .contains("retention", "copy the container afresh");
  }

  @Test
  void microsoftsCheckpointIsRefusedWithAdvice() throws Exception {
    create(1);
    String offset = "{\"id\":\"spark.cosmos.changeFeed.offset.v1\",\"state\":\"e30=\"}";
    Path first = Files.createDirectories(checkpoint.resolve("sources/0")).resolve("0");
    Files.writeString(first, "\0v1\n" + offset);
    failure(() -> drain(stream(Map.of(), "n"))).contains("Microsoft's connector", "without a gap");

    Files.delete(first);
    Path log = Files.createDirectories(checkpoint.resolve("offsets"));
    Files.writeString(log.resolve("0"), "v1\n{}\n" + offset);
    failure(() -> drain(stream(Map.of(), "n"))).contains("Microsoft's connector", "without a gap");
  }

  @Test
  void aCheckpointOfFormatOneContinues() throws Exception {
    create(1);
    writeEach(0, 10);
    drain(stream(Map.of(), "n"));
    String container =
        new ObjectMapper()
            .readTree(checkpoint.resolve("sources/0/0").toFile())
            .path("container")
            .asText();
    String sample;
    try (InputStream in = getClass().getResourceAsStream("/formats/change-feed-offset-v1.json")) {
      sample = new String(in.readAllBytes(), StandardCharsets.UTF_8).strip();
    }
    Files.delete(checkpoint.resolve("offsets/.0.crc"));
    Files.writeString(
        checkpoint.resolve("offsets/0"), "v1\n{}\n" + sample.replace("AAAAAYAAAAE=", container));
    assertThat(drain(stream(Map.of(), "n"))).containsExactlyInAnyOrderElementsOf(numbers(7, 10));
  }
}
