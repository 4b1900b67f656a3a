package io.sparkcosmos.it.changes;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.sparkcosmos.emulator.Faults;
import io.sparkcosmos.it.Dice;
import io.sparkcosmos.it.SqlTest;
import io.sparkcosmos.it.changes.Judge.Outcome;
import io.sparkcosmos.it.changes.Statement.Kind;
import io.sparkcosmos.it.changes.Trial.Settings;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.commons.lang3.exception.ExceptionUtils;
import org.apache.spark.scheduler.SparkListener;
import org.apache.spark.scheduler.SparkListenerTaskStart;
import org.apache.spark.sql.Row;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Runs random statements under faults and against a rival, and compares with a model. */
class RandomChangesIT extends SqlTest {
  private static final int DEFAULT_STATEMENTS = 66;
  private static final int STATEMENTS =
      Integer.getInteger("changes.statements", DEFAULT_STATEMENTS);
  private static final int FIRST_SEED = Integer.getInteger("changes.seed", 0);

  /** A rival seldom changes what a delete depends on. In these it does. */
  private static final List<Integer> RARE_SEEDS = List.of(129, 140, 162, 166);

  private static final List<Weather> WEATHERS = List.of(Weather.values());

  // Eleven kinds and six weathers, so that 66 seeds in a row meet every pair.
  private static final List<Kind> KINDS =
      List.of(
          Kind.UPDATE,
          Kind.MERGE,
          Kind.DELETE,
          Kind.MERGE,
          Kind.OVERWRITE,
          Kind.UPDATE,
          Kind.MERGE,
          Kind.INSERT_ONLY_MERGE,
          Kind.DELETE,
          Kind.UPDATE,
          Kind.TRUNCATE);

  private final Set<Outcome> outcomes = EnumSet.noneOf(Outcome.class);
  private final Set<String> fired = new HashSet<>();
  private final AtomicInteger retriedTasks = new AtomicInteger();

  @TempDir Path folder;

  @Test
  void theContainerEndsAsTheModelSays() throws Exception {
    SparkListener listener =
        new SparkListener() {
          @Override
          public void onTaskStart(SparkListenerTaskStart start) {
            retriedTasks.addAndGet(Math.min(1, start.taskInfo().attemptNumber()));
          }
        };
    List<String> failures = new ArrayList<>();
    spark.sparkContext().listenerBus().waitUntilEmpty();
    spark.sparkContext().addSparkListener(listener);
    try {
      for (int seed : seeds()) {
        Trial trial = run(seed);
        try {
          new Judge(trial, outcomes).check();
        } catch (AssertionError e) {
          failures.add(describe(seed, trial, e));
        }
      }
      spark.sparkContext().listenerBus().waitUntilEmpty();
    } finally {
      spark.sparkContext().removeSparkListener(listener);
    }

    assertThat(String.join("\n", failures))
        .withFailMessage(() -> String.join("\n", failures))
        .isEmpty();
    if (STATEMENTS >= DEFAULT_STATEMENTS) {
      assertThat(outcomes).contains(Outcome.values());
      assertThat(fired).contains("dropReply", "failAfterCommit", "landed", "throttle", "split");
      assertThat(retriedTasks).hasPositiveValue();
    }
  }

  private static Set<Integer> seeds() {
    Set<Integer> seeds = new TreeSet<>(STATEMENTS > 1 ? RARE_SEEDS : List.of());
    IntStream.range(FIRST_SEED, FIRST_SEED + STATEMENTS).forEach(seeds::add);
    return seeds;
  }

  private Trial run(int seed) throws IOException {
    Dice dice = new Dice(seed);
    String table = "t" + seed;
    Path quarantine = Files.createDirectory(folder.resolve(table));
    Weather weather = WEATHERS.get(seed % WEATHERS.size());
    Settings settings = new Settings(weather, dice.oneIn(2), dice.oneIn(2), dice.oneIn(4));
    create(table, settings, quarantine);

    Map<Name, ObjectNode> before = Data.documents(dice);
    before.values().forEach(document -> emulator.put(database, table, document.toString()));
    Set<Row> versions = Set.copyOf(versions(table));
    Statement statement =
        new Statements(dice, table, before, settings.omitsNulls())
            .draw(KINDS.get(seed % KINDS.size()));
    if (!statement.source().isEmpty()) {
      sql(Data.view(statement.source()));
    }
    Rival rival = new Rival(emulator, database, table);
    if (!dice.oneIn(4)) {
      rival.plan(dice, before, changing(statement, before));
    }
    Faults faults = emulator.faults(database, table);
    weather.start(faults, dice);

    clearRequests();
    Throwable thrown = catchThrowable(() -> sql(statement.sql()));
    faults.clear();
    requests().forEach(request -> fired.addAll(request.faults()));

    Map<Name, ObjectNode> after = new HashMap<>();
    Set<Name> rewritten = new HashSet<>();
    for (String text : documents(table)) {
      ObjectNode document = Json.parse(text);
      if (!document.has("__tbw")) {
        after.put(Name.of(document), document);
      }
    }
    for (Row version : versions(table)) {
      if (!versions.contains(version)) {
        rewritten.add(Name.of(Json.parse(version.getString(0))));
      }
    }
    sql("DROP TABLE " + table);
    String error =
        ExceptionUtils.getThrowableList(thrown).stream()
            .map(Throwable::toString)
            .collect(Collectors.joining("\n"));
    return new Trial(
        statement, settings, rival, before, after, rewritten, error, quarantined(quarantine));
  }

  private void create(String table, Settings settings, Path quarantine) {
    Map.of(
            "serialization.dateTimeConversionMode",
            "Iso",
            "serialization.nullPartitionKey",
            "Null",
            "serialization.inclusionMode",
            settings.omitsNulls() ? "NonNull" : "Always",
            "write.bulk.transactional",
            Boolean.toString(settings.transactional()),
            "write.quarantine.path",
            settings.quarantine() ? quarantine.toString() : "",
            "write.maxRetryCount",
            settings.weather() == Weather.TASK_RETRY ? "1" : "10")
        .forEach((name, value) -> spark.conf().set("spark.cosmos." + name, value));
    sql(
        "CREATE TABLE %s (%s) USING cosmos.oltp PARTITIONED BY (pk)"
            .formatted(table, Data.COLUMNS));
  }

  private List<Row> versions(String table) {
    return sql("SELECT _rawBody, _etag FROM " + table);
  }

  private static List<Name> changing(Statement statement, Map<Name, ObjectNode> before) {
    return Stream.concat(before.keySet().stream(), statement.source().stream().map(Name::of))
        .distinct()
        .filter(
            name -> {
              JsonNode old = before.containsKey(name) ? before.get(name) : Name.GONE;
              return !statement.effect().apply(name, old).equals(old);
            })
        .toList();
  }

  private static Map<String, String> quarantined(Path folder) throws IOException {
    Map<String, String> reasons = new HashMap<>();
    try (var files = Files.newDirectoryStream(folder, "rejected-*.jsonl")) {
      for (Path file : files) {
        for (String line : Files.readAllLines(file)) {
          ObjectNode entry = Json.parse(line);
          reasons.put(
              Name.label(entry.get("id").asText(), entry.get("key").asText()),
              entry.get("reason").asText());
        }
      }
    }
    return reasons;
  }

  private static String describe(int seed, Trial trial, AssertionError problem) {
    return """
        Repeat with -Dchanges.seed=%d -Dchanges.statements=1: %s
        %s
        The rival: %s, and %d stamps
        The failure: %s
        The quarantine: %s
        %s
        """
        .formatted(
            seed,
            trial.settings(),
            trial.statement().sql(),
            trial.rival().moves().values(),
            trial.rival().stamped().size(),
            trial.error(),
            trial.quarantined(),
            problem.getMessage());
  }
}
