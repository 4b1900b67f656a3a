package io.sparkcosmos.it.changes;

import static org.assertj.core.api.Assertions.assertThat;

import io.sparkcosmos.emulator.Fault;
import io.sparkcosmos.emulator.When;
import java.nio.file.Path;
import java.util.concurrent.FutureTask;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What the application writes between a statement's read and its write is never lost. */
class ApplicationWritesIT extends ChangeTest {
  private static final String A = document("a", "'n':1");
  private static final String B = document("b", "'n':1");

  @TempDir Path quarantine;

  @Test
  void aChangeToOtherPropertiesIsKeptUnderOurs() {
    put("t", A);
    beforeTheFirstWrite(() -> put("t", document("a", "'n':1,'note':'x','extra':1")));
    sql("UPDATE t SET n = n + 1");
    assertDocuments(document("a", "'n':2,'note':'x','extra':1"));
  }

  @ParameterizedTest
  @ValueSource(strings = {"n = 5", "note = 'x' WHERE n = 1", "note = string(n)"})
  void aChangeToAUsedPropertyFailsAfterTheOtherRowsAreWritten(String rest) {
    put("t", A, B);
    beforeTheFirstWrite(() -> put("t", document("a", "'n':9")));
    failure("UPDATE t SET " + rest).contains("\"a\"", "1 row").doesNotContain("\"b\"");
    assertThat(documents("t")).hasSize(2).contains(document("a", "'n':9")).doesNotContain(B);
  }

  @Test
  void aConflictIsQuarantinedIfThatIsOn() {
    put("t", A, B);
    set("write.quarantine.path", quarantine);
    beforeTheFirstWrite(() -> put("t", document("a", "'n':9")));
    sql("UPDATE t SET n = n + 1");
    assertDocuments(document("a", "'n':9"), document("b", "'n':2"));
    assertThat(rows(spark.read().json(quarantine.toString()).select("id"))).containsExactly("a");
  }

  @Test
  void anUpdateDoesNotReviveADeletedDocument() {
    put("t", A);
    beforeTheFirstWrite(() -> emulator.delete(database, "t", A));
    failure("UPDATE t SET n = 2").contains("\"a\"");
    assertDocuments();
  }

  @ParameterizedTest
  @ValueSource(strings = {"", "WHEN MATCHED THEN UPDATE SET n = s.n"})
  void anInsertedRowIsACreate(String matched) {
    set("serialization.inclusionMode", "NonNull");
    beforeTheFirstWrite(() -> put("t", document("a", "'n':9")));
    failure(
            """
            MERGE INTO t USING (SELECT * FROM VALUES ('a', 'p', 1), ('b', 'p', 1) AS v(id, pk, n)) s
            ON t.id = s.id AND t.pk = s.pk %s
            WHEN NOT MATCHED THEN INSERT (id, pk, n) VALUES (s.id, s.pk, s.n)
            """
                .formatted(matched))
        .contains("\"a\"");
    assertDocuments(document("a", "'n':9"), B);
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void aDeleteFailsWhileAMatchedDocumentSurvives(boolean quarantined) {
    put("t", A, B);
    set("write.quarantine.path", quarantined ? quarantine : "");
    beforeTheFirstWrite(() -> put("t", document("a", "'n':2")));
    failure("DELETE FROM t WHERE n > 0").contains("\"a\"");
    assertDocuments(document("a", "'n':2"));
  }

  /** It reads no property, so only a rival that wins every race keeps a document alive. */
  @Test
  void aDeleteOfEverythingFailsWhileADocumentSurvives() {
    put("t", A, B);
    set("write.quarantine.path", quarantine);
    emulator
        .faults(database, "t")
        .on(When.writes(), Fault.before(() -> put("t", document("a", "'n':2"))));
    failure("DELETE FROM t").contains("\"a\"");
    assertDocuments(document("a", "'n':2"));
  }

  @Test
  void aDeleteAcceptsADocumentThatIsGoneOrChangedElsewhere() {
    put("t", A, B);
    beforeTheFirstWrite(
        () -> {
          emulator.delete(database, "t", A);
          put("t", document("b", "'n':1,'extra':1"));
        });
    sql("DELETE FROM t WHERE n > 0");
    assertDocuments();
  }

  @Test
  void aChangeThatMayHaveATwinIsNotAppliedToANewVersion() {
    put("t", A);
    // The rival takes our increment back, so that the document looks as if it never had it.
    String rivals = document("a", "'n':1,'extra':1");
    emulator
        .faults(database, "t")
        .on(When.writes().once(), Fault.dropReply())
        .on(When.writes().once(), Fault.after(() -> put("t", rivals)));
    failure("UPDATE t SET n = n + 1").containsIgnoringCase("outcome unknown").contains("\"a\"");
    assertDocuments(rivals);
  }

  /** Other writes wait until the rival is done. */
  private void beforeTheFirstWrite(Runnable rival) {
    FutureTask<Boolean> once = new FutureTask<>(rival, true);
    emulator
        .faults(database, "t")
        .on(
            When.writes(),
            Fault.before(
                () -> {
                  synchronized (once) {
                    once.run();
                  }
                }));
  }
}
