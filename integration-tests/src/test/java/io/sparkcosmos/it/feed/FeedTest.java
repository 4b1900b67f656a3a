package io.sparkcosmos.it.feed;

import static org.assertj.core.api.Assertions.assertThat;

import io.sparkcosmos.emulator.Faults;
import io.sparkcosmos.emulator.LoggedRequest;
import io.sparkcosmos.emulator.RequestKind;
import io.sparkcosmos.it.SqlTest;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.TimeoutException;
import java.util.stream.IntStream;
import org.apache.spark.api.java.function.VoidFunction2;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.streaming.DataStreamWriter;
import org.apache.spark.sql.streaming.StreamingQuery;
import org.apache.spark.sql.streaming.StreamingQueryException;
import org.apache.spark.sql.streaming.Trigger;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** The base of tests that read the changes of a container {@code t}. */
@Timeout(120)
abstract class FeedTest extends SqlTest {
  static final String FORMAT = "cosmos.oltp.changeFeed";
  static final String MODE = "spark.cosmos.changeFeed.mode";
  static final String START = "spark.cosmos.changeFeed.startFrom";
  static final String HINT = "spark.cosmos.changeFeed.itemCountPerTriggerHint";
  static final String BATCH_CHECKPOINT = "spark.cosmos.changeFeed.batchCheckpointLocation";
  static final String RANGES = "spark.cosmos.partitioning.feedRangeFilter";
  static final String INFER = "spark.cosmos.read.inferSchema.enabled";
  static final Map<String, String> ALL_VERSIONS =
      Map.of(MODE, "AllVersionsAndDeletes", START, "Now");

  final String changes = database + ".t.changes";

  @TempDir Path checkpoint;

  /** The rows of each micro-batch that succeeded. */
  final List<List<String>> batches = new CopyOnWriteArrayList<>();

  @AfterEach
  final void stopStreams() throws TimeoutException {
    for (StreamingQuery query : spark.streams().active()) {
      query.stop();
    }
  }

  final void create(int partitions) {
    container("t", "{'paths':['/pk'],'kind':'Hash','version':2}", partitions);
    sql("ALTER TABLE t ADD COLUMNS (n INT)");
  }

  final void write(String id, String key, int n) {
    put("t", "{'id':'%s','pk':'%s','n':%d}".formatted(id, key, n));
  }

  /** One change for each number, of a document with its own key. */
  final void writeEach(int from, int to) {
    IntStream.range(from, to).forEach(n -> write("d" + n, "k" + n, n));
  }

  static List<String> numbers(int from, int to) {
    return IntStream.range(from, to).mapToObj(Integer::toString).toList();
  }

  final Faults faults() {
    return emulator.faults(database, "t");
  }

  final List<LoggedRequest> feedRequests() {
    return requests(RequestKind.CHANGE_FEED);
  }

  final Dataset<Row> stream(Map<String, String> options, String... columns) {
    return spark.readStream().options(options).table(changes).selectExpr(columns);
  }

  final DataStreamWriter<Row> collecting(Dataset<Row> stream) {
    VoidFunction2<Dataset<Row>, Long> collect = (batch, number) -> batches.add(rows(batch));
    return stream
        .writeStream()
        .option("checkpointLocation", checkpoint.toString())
        .foreachBatch(collect);
  }

  /** Runs the stream from its checkpoint to the present, and gives the rows of this run. */
  final List<String> drain(Dataset<Row> stream) throws TimeoutException, StreamingQueryException {
    batches.clear();
    StreamingQuery query = collecting(stream).trigger(Trigger.AvailableNow()).start();
    assertThat(query.awaitTermination(100_000)).as("the stream stopped").isTrue();
    return received();
  }

  final List<String> received() {
    return batches.stream().flatMap(List::stream).toList();
  }

  /** Does what a user's job does once it has stored the rows of a batch read. */
  final void promote() throws IOException {
    Files.createDirectories(checkpoint.resolve("startOffset"));
    Files.copy(
        checkpoint.resolve("latestOffset/0"),
        checkpoint.resolve("startOffset/0"),
        StandardCopyOption.REPLACE_EXISTING);
  }
}
