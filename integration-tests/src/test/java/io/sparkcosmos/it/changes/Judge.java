package io.sparkcosmos.it.changes;

import static io.sparkcosmos.it.changes.Name.GONE;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.sparkcosmos.it.changes.Rival.Move;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;

/** Checks a trial against the model, one document at a time, and notes which outcomes it met. */
final class Judge {
  enum Outcome {
    INSERTED,
    UPDATED,
    DELETED,
    LEFT_UNWRITTEN,
    APPLIED_TO_THE_RIVALS_VERSION,
    ALREADY_GONE,
    CONFLICT_WITH_A_CHANGE,
    CONFLICT_WITH_A_CREATE,
    CONFLICT_WITH_A_DELETE,
    HELD_WITH_ITS_TRANSACTION,
    FAILED,
    FAILED_IN_SPITE_OF_THE_QUARANTINE,
    IN_DOUBT,
    QUARANTINED,
    SPARED_BY_AN_OVERWRITE
  }

  private enum Conflict {
    NEVER,
    MAY,
    MUST
  }

  private final Trial trial;
  private final Statement statement;
  private final Map<Name, Move> moves;
  private final Set<Outcome> outcomes;
  private final Set<Name> applied = new HashSet<>();
  private final Set<Name> held = new HashSet<>();
  private final Set<Name> contested = new HashSet<>();

  Judge(Trial trial, Set<Outcome> outcomes) {
    this.trial = trial;
    this.outcomes = outcomes;
    statement = trial.statement();
    moves = trial.rival().moves();
  }

  void check() {
    Set<Name> names = new HashSet<>(trial.before().keySet());
    names.addAll(trial.after().keySet());
    statement.source().forEach(row -> names.add(Name.of(row)));
    if (statement.kind().replacesAll()) {
      names.forEach(this::checkReplaced);
      assertThat(trial.error()).as("the failure").isEmpty();
      return;
    }
    names.forEach(this::checkChanged);
    if (trial.settings().transactional()) {
      for (Name name : held) {
        assertThat(applied)
            .as("the rest of the transaction of %s", name)
            .noneMatch(other -> other.key().equals(name.key()));
      }
    }
    checkCauses();
    checkReport();
  }

  private void checkReplaced(Name name) {
    JsonNode actual = actual(name);
    JsonNode planned = statement.effect().apply(name, before(name));
    boolean stamped = trial.rival().stamped().contains(name);
    if (!planned.isMissingNode() || !(moves.containsKey(name) || stamped)) {
      assertThat((Object) actual).as("%s", name).isEqualTo(planned);
    } else {
      assertThat((Object) actual).as("the rival's %s", name).isEqualTo(rivals(name));
      outcomes.add(Outcome.SPARED_BY_AN_OVERWRITE);
    }
  }

  private void checkChanged(Name name) {
    JsonNode actual = actual(name);
    JsonNode planned = statement.effect().apply(name, before(name));
    JsonNode rivals = rivals(name);
    JsonNode onTop = statement.effect().apply(name, rivals);
    boolean stamped = trial.rival().stamped().contains(name);
    if (stamped && !actual.isMissingNode()) {
      assertThat(trial.after().get(name).has(Rival.STAMP)).as("the stamp on %s", name).isTrue();
    }
    if (statement.kind() == Statement.Kind.INSERT_ONLY_MERGE
        && trial.rival().overtookARead()
        && moves.containsKey(name)
        && actual.equals(onTop)
        && !trial.reports(name)) {
      return; // Only this kind writes while it still reads, and so may simply have come second.
    }
    if (planned.equals(before(name))) {
      assertThat((Object) actual).as("the unchanged %s", name).isEqualTo(rivals);
      if (!moves.containsKey(name) && !actual.isMissingNode()) {
        assertThat(trial.rewritten()).as("the rewritten documents").doesNotContain(name);
        outcomes.add(Outcome.LEFT_UNWRITTEN);
      }
      return;
    }
    if (planned.isMissingNode() && rivals.isMissingNode()) {
      assertThat((Object) actual).as("%s", name).isEqualTo(GONE);
      outcomes.add(Outcome.ALREADY_GONE);
      return;
    }
    Conflict conflict = conflict(name, stamped);
    if (conflict != Conflict.NEVER) {
      contested.add(name);
    }
    if (actual.equals(rivals)) {
      held.add(name);
      return;
    }
    assertThat((Object) actual)
        .as("%s, which was %s", name, rivals)
        .isEqualTo(conflict == Conflict.MUST ? rivals : onTop);
    applied.add(name);
    outcomes.add(
        moves.containsKey(name)
            ? Outcome.APPLIED_TO_THE_RIVALS_VERSION
            : byState(rivals, actual, Outcome.INSERTED, Outcome.DELETED, Outcome.UPDATED));
  }

  private Conflict conflict(Name name, boolean stamped) {
    boolean twins = trial.settings().weather().makesTwins();
    Move move = moves.get(name);
    if (move == null) {
      return stamped && twins ? Conflict.MAY : Conflict.NEVER;
    }
    String root = Json.root(move.path());
    boolean declared = !root.equals("extra") && !move.path().equals("addr.floor");
    if (move.path().isEmpty()
        || (declared
            && (statement.uses().contains(move.path()) || statement.uses().contains(root)))) {
      return Conflict.MUST;
    }
    // Elsewhere in a struct, it depends on whether the struct itself is made or erased.
    boolean near = statement.uses().stream().map(Json::root).anyMatch(root::equals);
    return near || twins ? Conflict.MAY : Conflict.NEVER;
  }

  /** Only a conflict holds a row back. */
  private void checkCauses() {
    for (Name name : held) {
      if (contested.contains(name)) {
        outcomes.add(
            byState(
                before(name),
                rivals(name),
                Outcome.CONFLICT_WITH_A_CREATE,
                Outcome.CONFLICT_WITH_A_DELETE,
                Outcome.CONFLICT_WITH_A_CHANGE));
      } else {
        assertThat(
                trial.settings().transactional()
                    && contested.stream().anyMatch(other -> other.key().equals(name.key())))
            .as("a cause for not writing %s, which was %s", name, rivals(name))
            .isTrue();
        outcomes.add(Outcome.HELD_WITH_ITS_TRANSACTION);
      }
    }
  }

  /** No row that was held back goes unreported, and nothing else fails a statement. */
  private void checkReport() {

    boolean survivors =
        held.stream()
            .anyMatch(name -> statement.effect().apply(name, before(name)).isMissingNode());
    if (!trial.failed()) {
      assertThat(survivors).as("a success although deleted documents survive").isFalse();
      assertThat(trial.quarantined().keySet())
          .as("the quarantine")
          .hasSameElementsAs(held.stream().map(Name::label).toList());
      if (!held.isEmpty()) {
        outcomes.add(Outcome.QUARANTINED);
      }
      return;
    }
    assertThat(held)
        .as("the unwritten rows, which the failure or the quarantine names")
        .allMatch(trial::reports);
    if (trial.inDoubt()) {
      assertThat(trial.settings().weather().makesTwins() && !contested.isEmpty())
          .as("a cause for doubt")
          .isTrue();
      outcomes.add(Outcome.IN_DOUBT);
    } else if (trial.settings().quarantine()) {
      assertThat(survivors).as("a cause for failing in spite of the quarantine").isTrue();
      outcomes.add(Outcome.FAILED_IN_SPITE_OF_THE_QUARANTINE);
    } else {
      assertThat(trial.error()).as("the count").contains("kept " + held.size() + " row");
      outcomes.add(Outcome.FAILED);
    }
  }

  private static Outcome byState(
      JsonNode from, JsonNode to, Outcome created, Outcome deleted, Outcome changed) {
    if (from.isMissingNode()) {
      return created;
    }
    return to.isMissingNode() ? deleted : changed;
  }

  private JsonNode before(Name name) {
    return trial.before().containsKey(name) ? trial.before().get(name) : GONE;
  }

  /** The state that the rival would have left alone, without a stamp. */
  private JsonNode rivals(Name name) {
    return moves.containsKey(name) ? moves.get(name).state() : before(name);
  }

  private JsonNode actual(Name name) {
    ObjectNode document = trial.after().get(name);
    return document == null ? GONE : document.deepCopy().without(Rival.STAMP);
  }
}
