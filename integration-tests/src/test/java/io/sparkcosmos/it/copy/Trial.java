package io.sparkcosmos.it.copy;

import static java.util.stream.Collectors.toMap;
import static org.assertj.core.api.Assertions.assertThat;

import io.sparkcosmos.emulator.CosmosEmulator;
import io.sparkcosmos.it.SharedSpark;
import io.sparkcosmos.it.copy.Application.Total;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.apache.commons.lang3.exception.ExceptionUtils;
import org.apache.spark.api.java.function.VoidFunction2;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.streaming.DataStreamWriter;
import org.apache.spark.sql.streaming.StreamingQuery;
import org.apache.spark.sql.streaming.StreamingQueryException;
import org.apache.spark.sql.streaming.Trigger;

/** One seed's containers, application and queries. It runs and kills the queries. */
final class Trial implements AutoCloseable {
  private static final long PATIENCE_SECONDS = 120;

  private static final class Crash extends RuntimeException {}

  /** The kills, faults and other events that did happen. */
  final Set<String> reached = ConcurrentHashMap.newKeySet();

  private final CosmosEmulator emulator = SharedSpark.emulator();
  private final Set<Long> batchesBegun = new HashSet<>();
  private final SparkSession spark;
  private final String database;
  private final Path folder;
  private final Random random;
  private final Application application;
  private final Pipelines pipelines;
  private final Weather weather;

  Trial(SparkSession spark, String database, Path folder, Random random, boolean withWriteId) {
    this.spark = spark;
    this.database = database;
    this.folder = folder.resolve(database);
    this.random = random;
    application =
        new Application(emulator, spark.newSession(), database, random.nextLong(), reached);
    pipelines = new Pipelines(spark, database, 40 + random.nextInt(60), withWriteId);
    weather = new Weather(emulator, database, new Random(random.nextLong()), reached);
    spark.sql("CREATE DATABASE cosmos." + database);
    // On Spark 3.5 a stream has no hidden columns.
    create("source", "n INT, _rawBody STRING");
    create("copy", "_rawBody STRING");
    for (String totals : List.of("totals", "sunk")) {
      create(totals, "changes INT, n INT");
      IntStream.range(0, Application.KEYS)
          .mapToObj("{\"id\":\"total\",\"pk\":\"k%d\",\"changes\":0,\"n\":0}"::formatted)
          .forEach(total -> emulator.put(database, totals, total));
    }
    emulator.previousImages(database, "source", random.nextInt(4) == 0);
    application.prefill();
  }

  private void create(String name, String columns) {
    spark.sql(
        "CREATE TABLE %s (id STRING, pk STRING, %s) USING cosmos.oltp PARTITIONED BY (pk)"
            .formatted(pipelines.table(name), columns));
  }

  void splitSource() {
    emulator.split(database, "source");
  }

  /** One run of the {@code foreachBatch} query. The application writes during each batch. */
  void copy(Kill kill) throws Exception {
    AtomicInteger spared =
        new AtomicInteger(kill == Kill.THROW_AFTER_LOAD ? 0 : random.nextInt(3) / 2);
    VoidFunction2<Dataset<Row>, Long> function =
        (batch, number) -> {
          if (!batchesBegun.add(number)) {
            reached.add("replay");
          }
          if (kill != Kill.NONE) {
            application.startRound();
          }
          pipelines.copyAndCount(
              batch,
              number,
              point -> {
                if (point == kill && spared.getAndDecrement() == 0) {
                  throw new Crash();
                }
              });
        };
    // "Now" must be fixed before the application's first counted change.
    if (!batchesBegun.isEmpty()) {
      writeUnless(kill == Kill.NONE);
    }
    run(
        kill,
        "totals",
        () ->
            writer(pipelines.changes().writeStream(), "totals", kill)
                .foreachBatch(function)
                .start());
  }

  /** One run of the query that writes straight to its table. */
  void sink(Kill kill) throws Exception {
    writeUnless(kill == Kill.NONE);
    run(
        kill,
        "sunk",
        () -> writer(pipelines.increments(), "sunk", kill).toTable(pipelines.table("sunk")));
  }

  /** A run that is to be killed needs a batch to die in. */
  private void writeUnless(boolean spared) {
    if (!spared) {
      application.startRound();
    }
    application.finish();
  }

  private DataStreamWriter<Row> writer(DataStreamWriter<Row> writer, String totals, Kill kill) {
    return writer
        .option("checkpointLocation", folder.resolve(totals).toString())
        .trigger(kill.runsToPresent() ? Trigger.AvailableNow() : Trigger.ProcessingTime(0));
  }

  private void run(Kill kill, String totals, Callable<StreamingQuery> start) throws Exception {
    CompletableFuture<Void> stalled =
        switch (kill) {
          case STOP_IN_READ -> weather.stall("source");
          case STOP_IN_MERGE -> weather.stall("copy");
          case STOP_IN_INCREMENTS -> weather.stall(totals);
          default -> new CompletableFuture<>();
        };
    weather.begin(kill == Kill.LOSE_COMMIT);
    StreamingQuery query = start.call();
    try {
      long deadline = System.nanoTime() + TimeUnit.SECONDS.toNanos(PATIENCE_SECONDS);
      while (!query.awaitTermination(10) && !stalled.isDone()) {
        assertThat(deadline - System.nanoTime()).as("time left for %s", kill).isPositive();
      }
    } catch (StreamingQueryException e) {
      if (ExceptionUtils.indexOfType(e, Crash.class) < 0) {
        throw e;
      }
    } finally {
      query.stop();
      weather.end();
    }
    if (kill == Kill.LOSE_COMMIT) {
      loseCommit(folder.resolve(totals), query.lastProgress().batchId());
    }
    reached.add(totals + " " + kill);
  }

  private static void loseCommit(Path checkpoint, long batch) throws IOException {
    Files.delete(checkpoint.resolve("commits/" + batch));
    Files.deleteIfExists(checkpoint.resolve("commits/." + batch + ".crc"));
  }

  void checkCopy() {
    assertThat(documents("copy"))
        .as("the copy")
        .containsExactlyInAnyOrderElementsOf(documents("source"));
  }

  private List<String> documents(String container) {
    return emulator.documents(database, container).stream()
        .filter(document -> container.equals("copy") || !document.contains("__tbw"))
        .toList();
  }

  void checkTotals(String container) {
    Map<String, Total> stored =
        spark
            .table(pipelines.table(container))
            .select("pk", "changes", "n")
            .collectAsList()
            .stream()
            .collect(
                toMap(row -> row.getString(0), row -> new Total(row.getInt(1), row.getInt(2))));
    assertThat(stored).as("the totals in %s", container).isEqualTo(application.totals());
  }

  @Override
  public void close() {
    application.close();
    spark.sql("DROP DATABASE cosmos." + database + " CASCADE");
  }
}
