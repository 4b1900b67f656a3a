package io.sparkcosmos.it;

import static org.assertj.core.api.Assertions.assertThat;

import io.sparkcosmos.emulator.Fault;
import io.sparkcosmos.emulator.Faults;
import io.sparkcosmos.emulator.When;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Another application writes while ours does not know what became of a request. */
class RivalWriterIT extends FaultTest {
  private static final String A = json("{'id':'a','pk':'p'}");
  private static final String INSERT_ABC =
      "INSERT INTO t SELECT /*+ COALESCE(1) */ * FROM VALUES ('a', 'p', 1), ('b', 'p', 1), ('c', 'p', 1)";

  @ParameterizedTest
  @ValueSource(ints = {1, 7})
  void aRivalsDocumentIsNotTakenForTheLostTransaction(int rivalQty) {
    use(Change.APPEND, true);
    afterTheFirstWrite(Fault.dropRequest(), () -> put("t", document("a", "p", rivalQty)));

    failure(INSERT_ABC).contains("\"a\"");

    assertThat(documents("t")).containsExactly(document("a", "p", rivalQty));
  }

  @Test
  void norIsItInAGroupThatHasNoRoomForAMarker() {
    use(Change.APPEND, true);
    afterTheFirstWrite(Fault.dropRequest(), () -> put("t", document("0", "p", 1)));

    failure("INSERT INTO t SELECT string(id), 'p', 1 FROM range(100)")
        .containsIgnoringCase("conflict");

    assertThat(documents("t")).containsExactly(document("0", "p", 1));
  }

  @Test
  void outsideATransactionOnlyTheRivalsRowIsSkipped() {
    use(Change.APPEND, false);
    afterTheFirstWrite(Fault.dropRequest(), () -> put("t", document("a", "p", 7)));

    sql(INSERT_ABC);

    assertThat(rows("SELECT id, qty FROM t ORDER BY id")).containsExactly("a|7", "b|1", "c|1");
  }

  @Test
  void aCommittedTransactionSucceedsThoughARivalHasDeletedFromIt() {
    use(Change.APPEND, true);
    faults().lagReplica(Faults.Lag.CATCHES_UP);
    afterTheFirstWrite(Fault.dropReply(), () -> emulator.delete(database, "t", A));

    sql(INSERT_ABC);

    assertThat(stored()).containsExactly(document("b", "p", 1), document("c", "p", 1));
  }

  @Test
  void anIncrementWhoseReplyIsLostCountsOnceBesideARivals() {
    put("t", document("a", "p", 10), document("b", "p", 10), document("c", "p", 10));
    use(Change.INCREMENT, true);
    afterTheFirstWrite(Fault.dropReply(), this::addHundredToA);

    sql(INSERT_ABC);

    assertThat(documents("t")).as("with the marker, which a late twin needs").hasSize(4);
    assertThat(rows("SELECT id, qty FROM t ORDER BY id")).containsExactly("a|111", "b|11", "c|11");
    assertThat(rows("SELECT count(*) FROM t")).containsExactly("3");
  }

  @Test
  void withoutAMarkerThatIncrementFailsRatherThanGuess() {
    put("t", document("a", "p", 10));
    use(Change.INCREMENT, false);
    faults()
        .on(Change.INCREMENT.requests().once(), Fault.dropReply())
        .on(Change.INCREMENT.requests().once(), Fault.after(this::addHundredToA));

    failure("INSERT INTO t VALUES ('a', 'p', 1)").contains("\"a\"");

    assertThat(documents("t")).containsExactly(document("a", "p", 111));
  }

  @Test
  void anIncrementStartsOverWhenARivalWritesAfterItsRead() {
    put("t", document("a", "p", 10));
    use(Change.INCREMENT, false);
    faults().on(Change.INCREMENT.requests().times(2), Fault.before(this::addHundredToA));

    sql("INSERT INTO t VALUES ('a', 'p', 1)");

    assertThat(documents("t")).containsExactly(document("a", "p", 211));
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void aBulkUpdateKeepsWhatARivalWroteAfterItsRead(boolean transactional) {
    put("t", document("a", "p", 10), document("b", "p", 10), document("c", "p", 10));
    use(Change.BULK_UPDATE, transactional);
    Runnable rival = () -> emulator.update(database, "t", A, a -> a.put("note", "mine"));
    faults().on(Change.BULK_UPDATE.requests().once(), Fault.before(rival));

    sql(INSERT_ABC);

    assertThat(documents("t"))
        .containsExactly(
            json("{'id':'a','pk':'p','qty':1,'note':'mine'}"),
            document("b", "p", 1),
            document("c", "p", 1));
  }

  private void use(Change change, boolean transactional) {
    change.options().forEach((name, value) -> spark.conf().set(name, value));
    spark.conf().set(TRANSACTIONAL, transactional);
  }

  private void afterTheFirstWrite(Fault fate, Runnable rival) {
    faults().on(When.writes().once(), fate).on(When.writes().once(), Fault.after(rival));
  }

  private void addHundredToA() {
    emulator.update(database, "t", A, a -> a.put("qty", a.path("qty").asInt() + 100));
  }
}
