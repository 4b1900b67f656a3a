package io.sparkcosmos.it;

import static org.assertj.core.api.Assertions.assertThat;

import io.sparkcosmos.emulator.Faults;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Timeout;

/** The base of tests that write to a misbehaving container {@code t} of four partitions. */
@Timeout(300)
abstract class FaultTest extends SqlTest {
  static final String KEY = "{'paths':['/pk'],'kind':'Hash','version':2}";
  static final String TRANSACTIONAL = "spark.cosmos.write.bulk.transactional";

  @BeforeEach
  final void createContainer() {
    sql("CREATE TABLE t (id STRING, pk STRING, qty INT) USING cosmos.oltp PARTITIONED BY (pk)");
  }

  @AfterEach
  final void endFaults() {
    faults().clear();
  }

  final Faults faults() {
    return emulator.faults(database, "t");
  }

  final int fired(String fault) {
    return emulator.requests().fired(database, "t", fault);
  }

  /** What is stored, apart from markers. */
  final List<String> stored() {
    return documents("t").stream().filter(text -> !text.contains("\"__tbw:")).toList();
  }

  static String document(String id, String key, int qty) {
    return json("{'id':'%s','pk':'%s','qty':%d}".formatted(id, key, qty));
  }

  /** Runs a statement on another thread, in a job group named after the database. */
  final CompletableFuture<?> start(String statement) {
    return CompletableFuture.runAsync(
        () -> {
          spark.sparkContext().setJobGroup(database, statement, false);
          sql(statement);
        },
        task -> new Thread(task).start());
  }

  static void waitUntil(String what, Duration limit, BooleanSupplier condition) {
    long deadline = System.nanoTime() + limit.toNanos();
    while (!condition.getAsBoolean()) {
      assertThat(deadline - System.nanoTime()).as("time left until " + what).isPositive();
      LockSupport.parkNanos(Duration.ofMillis(10).toNanos());
    }
  }
}
