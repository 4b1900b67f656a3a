package io.sparkcosmos.catalog.codec;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.sparkcosmos.catalog.codec.EditedColumn.Likeness;
import io.sparkcosmos.writer.Documents;
import java.io.IOException;
import java.util.List;
import java.util.Set;
import org.apache.spark.sql.catalyst.InternalRow;
import org.jspecify.annotations.Nullable;

/**
 * A statement's update clauses. Spark does not say which of them made a row, so all that could have
 * are tried, and must agree.
 */
final class Clauses {
  private final EditedColumn root;
  private final Assigner assigner;
  private final List<Assigned> clauses;
  private final Assigned any;

  Clauses(EditedColumn root, List<Set<List<String>>> assignedByClause, Assigner assigner) {
    this.root = root;
    this.assigner = assigner;
    clauses = assignedByClause.stream().map(paths -> Assigned.of(root, paths)).distinct().toList();
    any = Assigned.of(root, assignedByClause.stream().flatMap(Set::stream).toList());
  }

  /** The document after the update, or the very same node if that changes nothing. */
  JsonNode apply(ObjectNode stored, InternalRow row) throws IOException {
    List<Assigned> possible = possible(stored, row);
    JsonNode edited = assigner.assignFields(root, possible.get(0), stored, row);
    for (Assigned other : possible.subList(1, possible.size())) {
      JsonNode otherwise = assigner.assignFields(root, other, stored, row);
      if (!Documents.sameValue(edited, otherwise)) {
        throw ambiguity(String.join(".", Difference.between(edited, otherwise).get(0).path()));
      }
    }
    return edited;
  }

  private List<Assigned> possible(ObjectNode stored, InternalRow row) {
    if (clauses.size() == 1) {
      return clauses;
    }
    List<Assigned> possible =
        clauses.stream().filter(clause -> explains(root, clause, any, stored, row)).toList();
    if (possible.isEmpty()) {
      throw new Refusal(
          "no clause explains its values, as Spark has altered one that is not assigned. Give each"
              + " update clause a statement of its own.");
    }
    return possible;
  }

  /** Whether the row is as stored wherever the clause assigns nothing, but another does. */
  private static boolean explains(
      EditedColumn struct,
      Assigned clause,
      Assigned others,
      JsonNode stored,
      @Nullable InternalRow row) {
    for (EditedColumn field : struct.fields()) {
      Assigned part = clause.in(field);
      if (part.isWhole() || others.in(field).isNothing() || field.isServiceOwned()) {
        continue;
      }
      if (part.isNothing()
          ? field.compare(stored, row) == Likeness.DIFFERENT
          : !explains(field, part, others.in(field), field.storedIn(stored), field.structIn(row))) {
        return false;
      }
    }
    return true;
  }

  private static Refusal ambiguity(String property) {
    return new Refusal(
        "its stored "
            + property
            + " would change if it was assigned, but the row does not show whether it was. Assign it in every update clause, or give each clause a statement of its own.");
  }
}
