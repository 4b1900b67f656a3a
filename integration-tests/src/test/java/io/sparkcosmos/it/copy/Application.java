package io.sparkcosmos.it.copy;

import static java.util.stream.Collectors.joining;

import io.sparkcosmos.emulator.CosmosEmulator;
import java.util.HashSet;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import org.apache.spark.sql.SparkSession;

/** Writes to the source on a thread of its own, and keeps the true total of each key. */
final class Application implements AutoCloseable {
  static final int KEYS = 6;
  private static final int IDS = 3;
  private static final int CHANGES_PER_ROUND = 12;

  /** How many changes a key has had, and the sum of every {@code n} that they stored. */
  record Total(int changes, int n) {}

  private record Name(String id, String key) {}

  private final ExecutorService thread = Executors.newSingleThreadExecutor();
  private final CosmosEmulator emulator;
  private final SparkSession spark;
  private final String database;
  private final Random random;
  private final Set<String> reached;
  private final Set<Name> live = new HashSet<>();
  private final Set<Name> deleted = new HashSet<>();
  private final Map<String, Total> totals = new TreeMap<>();

  /** Starts the thread now, as one started by a query would be cancelled with its jobs. */
  private CompletableFuture<Void> work = CompletableFuture.runAsync(() -> {}, thread);

  private int rounds;

  Application(
      CosmosEmulator emulator,
      SparkSession spark,
      String database,
      long seed,
      Set<String> reached) {
    this.emulator = emulator;
    this.spark = spark;
    this.database = database;
    this.random = new Random(seed);
    this.reached = reached;
    spark.conf().set("spark.cosmos.write.bulk.transactional", true);
    spark.conf().set("spark.cosmos.write.bulk.transactional.marker.policy", "Always");
  }

  /** Documents from before the feed's start, which no total counts. */
  void prefill() {
    IntStream.range(0, KEYS).forEach(key -> put(new Name("old", "k" + key)));
    IntStream.range(0, CHANGES_PER_ROUND).forEach(i -> change());
    IntStream.range(0, KEYS).forEach(key -> totals.put("k" + key, new Total(0, 0)));
  }

  synchronized void startRound() {
    work = work.thenRunAsync(this::round, thread);
  }

  /** Waits for the rounds begun so far. */
  synchronized void finish() {
    work.orTimeout(60, TimeUnit.SECONDS).join();
  }

  Map<String, Total> totals() {
    finish();
    return totals;
  }

  private void round() {
    int transactionAt = rounds++ % 3 == 0 ? random.nextInt(CHANGES_PER_ROUND) : -1;
    for (int i = 0; i < CHANGES_PER_ROUND; i++) {
      if (i == transactionAt) {
        transaction();
      }
      change();
    }
  }

  private void change() {
    Name name = new Name("d" + random.nextInt(IDS), "k" + random.nextInt(KEYS));
    if (live.contains(name) && random.nextInt(5) < 2) {
      emulator.delete(
          database, "source", "{\"id\":\"%s\",\"pk\":\"%s\"}".formatted(name.id(), name.key()));
      live.remove(name);
      deleted.add(name);
      count(name, 0);
    } else {
      put(name);
    }
  }

  /** The property without a column comes and goes, which only a copy of the whole follows. */
  private void put(Name name) {
    emulator.put(
        database,
        "source",
        "{\"id\":\"%s\",\"pk\":\"%s\",\"n\":%d,\"extra%d\":null}"
            .formatted(name.id(), name.key(), store(name), random.nextInt(3)));
  }

  /** Its documents and its marker share one LSN. */
  private void transaction() {
    String key = "k" + random.nextInt(KEYS);
    String rows =
        IntStream.range(0, IDS)
            .mapToObj(
                id -> "('d%d', '%s', %d, NULL)".formatted(id, key, store(new Name("d" + id, key))))
            .collect(joining(", "));
    spark.sql("INSERT INTO cosmos.%s.source VALUES %s".formatted(database, rows));
  }

  private int store(Name name) {
    if (live.add(name) && deleted.contains(name)) {
      reached.add("re-creation");
    }
    int n = 1 + random.nextInt(10_000);
    count(name, n);
    return n;
  }

  private void count(Name name, int n) {
    totals.computeIfPresent(name.key(), (key, old) -> new Total(old.changes() + 1, old.n() + n));
  }

  @Override
  public void close() {
    thread.shutdownNow();
  }
}
