package io.sparkcosmos.it;

import static org.apache.spark.sql.functions.udf;
import static org.assertj.core.api.Assertions.assertThat;

import io.sparkcosmos.emulator.RequestKind;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.time.Duration;
import java.util.Arrays;
import java.util.Base64;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import org.apache.spark.sql.api.java.UDF1;
import org.apache.spark.sql.types.DataTypes;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class InsertFailureIT extends SqlTest {
  private static final AtomicInteger ROWS_READ = new AtomicInteger();

  @BeforeEach
  void createTable() {
    sql(
        "CREATE TABLE t (id STRING, pk STRING, v STRING, n BIGINT) USING cosmos.oltp PARTITIONED BY (pk)");
    ROWS_READ.set(0);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
      NULL  | 'v'                  | 1                | its id is NULL
      'a/b' | 'v'                  | 1                | id "a/b"
      'big' | repeat('x', 3000000) | 1                | 2 MB
      'odd' | 'v'                  | 9007199254740993 | 9007199254740993
      """)
  void aBadRowIsNamedWithTheExactCountAndNotRetried(String id, String v, String n, String reason) {
    spark.udf().register("counted", udf(counter(), DataTypes.LongType).asNondeterministic());
    sql("SET spark.cosmos.write.bulk.maxPendingOperations=300");

    var message =
        failure(
            """
            INSERT INTO t
            SELECT if(id = 900, %s, string(id)), concat('k', counted(id)), if(id = 900, %s, 'v'), if(id = 900, %s, 1)
            FROM range(0, 2000, 1, 1)"""
                .formatted(id, v, n));

    int stored = documents("t").size();
    assertThat(stored).isBetween(600, 900);
    message.contains(
        reason, "[\"k900\"]", "already written " + stored + " rows;", "Nothing is rolled back");
    assertThat(ROWS_READ).hasValue(901);
  }

  @Test
  void aUniqueKeyConflictNamesItsRow() {
    sql(
        "CREATE TABLE u (id STRING, pk STRING, mail STRING) USING cosmos.oltp PARTITIONED BY (pk) TBLPROPERTIES (uniqueKeys = '/mail')");
    sql("INSERT INTO u VALUES ('a', 'x', 'm')");
    clearRequests();

    failure(
            "INSERT INTO u SELECT /*+ COALESCE(1) */ * FROM VALUES ('b', 'x', 'm'), ('c', 'x', 'other')")
        .contains("id \"b\" and key [\"x\"]", "unique key", "already written 1 row;");

    assertThat(documents("u")).hasSize(2);
    assertThat(requests(RequestKind.BULK)).hasSize(1);
  }

  @Test
  void anUnknownStrategyIsRefusedBeforeAnythingIsSent() {
    sql("SET spark.cosmos.write.strategy=ItemUpsert");

    failure("INSERT INTO t VALUES ('a', 'x', 'v', 1)").contains("write.strategy", "ItemOverwrite");
    assertThat(documents("t")).isEmpty();
  }

  @Test
  void aWrongKeyGetsAPlainMessage() {
    String wrong = Base64.getEncoder().encodeToString(new byte[64]);

    failure(() -> append("spark.cosmos.accountKey", wrong))
        .contains("accountKey")
        .doesNotContain(wrong, "{");
  }

  @Test
  void anUnreachableEndpointGetsAPlainMessage() throws IOException {
    String address;
    try (var socket = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      address = "127.0.0.1:" + socket.getLocalPort();
    }

    failure(() -> append("spark.cosmos.accountEndpoint", "http://" + address + "/"))
        .contains(address)
        .doesNotContain(emulator.key(), "{");
  }

  @Test
  void aMissingContainerGetsAPlainMessage() {
    failure(() -> append("spark.cosmos.container", "absent"))
        .contains("absent")
        .doesNotContain("{");
  }

  @Test
  void aContainerRecreatedDuringTheInsertReceivesNothing() {
    String db = database;
    UDF1<Long, String> recreate =
        row -> {
          if (ROWS_READ.getAndIncrement() == 0) {
            CompletableFuture.runAsync(
                    () -> recreate(db), task -> new Thread(null, task, "rival", 0, false).start())
                .join();
          }
          return "v";
        };
    spark.udf().register("recreate", udf(recreate, DataTypes.StringType).asNondeterministic());

    failure("INSERT INTO t SELECT string(id), 'x', recreate(id), 1 FROM range(0, 5, 1, 1)")
        .contains("dropped", "already written 0 rows;");
    assertThat(documents("t")).isEmpty();
  }

  @Test
  void cancellingTheJobStopsItsTasks() throws Exception {
    UDF1<Long, Long> counter = counter();
    spark.udf().register("counted", udf(counter, DataTypes.LongType).asNondeterministic());
    var context = spark.sparkContext();
    var insert =
        CompletableFuture.runAsync(
            () -> {
              context.setJobGroup(database, "endless", false);
              sql(
                  "INSERT INTO t SELECT string(counted(id)), string(id), 'v', 1 FROM range(0, 100000000, 1, 1)");
            },
            task -> new Thread(task).start());
    waitUntil(() -> insert.isDone() || !requests(RequestKind.BULK).isEmpty());

    context.cancelJobGroup(database);

    failure(insert::join).contains("cancelled");
    waitUntil(
        () ->
            Arrays.stream(context.statusTracker().getExecutorInfos())
                .allMatch(executor -> executor.numRunningTasks() == 0));
    assertThat(ROWS_READ.get()).isLessThan(100_000);
  }

  private static void recreate(String database) {
    SharedSpark.newSession().sql("DROP TABLE cosmos." + database + ".t");
    SharedSpark.emulator()
        .createContainer(database, "t", json("{'paths':['/pk'],'kind':'Hash','version':2}"), 4);
  }

  private static UDF1<Long, Long> counter() {
    return row -> {
      ROWS_READ.incrementAndGet();
      return row;
    };
  }

  private static void waitUntil(BooleanSupplier condition) {
    long deadline = System.nanoTime() + Duration.ofMinutes(2).toNanos();
    while (!condition.getAsBoolean()) {
      assertThat(deadline - System.nanoTime()).as("time left").isPositive();
      LockSupport.parkNanos(Duration.ofMillis(5).toNanos());
    }
  }

  private void append(String option, String value) {
    Map<String, String> options = options("t");
    options.put(option, value);
    spark
        .sql("SELECT 'a' id, 'x' pk")
        .write()
        .format("cosmos.oltp")
        .options(options)
        .mode("append")
        .save();
  }
}
