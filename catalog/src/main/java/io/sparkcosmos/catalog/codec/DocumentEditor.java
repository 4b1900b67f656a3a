package io.sparkcosmos.catalog.codec;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import io.sparkcosmos.catalog.target.Target;
import io.sparkcosmos.core.json.Json;
import io.sparkcosmos.core.key.KeyPath;
import io.sparkcosmos.core.key.PartitionKey;
import io.sparkcosmos.writer.Documents;
import io.sparkcosmos.writer.Rebase;
import io.sparkcosmos.writer.RowChange;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;

/**
 * Turns the rows of an UPDATE, DELETE or MERGE into changes under an ETag, which touch only what
 * was assigned. Compiled once per task, and used by one thread. A change keeps parts of the stored
 * JSON that it was made from, which must not be altered afterwards.
 */
public final class DocumentEditor {
  private final Target target;
  private final DocumentBuffer buffer = new DocumentBuffer();
  private final Clauses clauses;

  /** Null where any other version of the document is a conflict. */
  private final @Nullable Footprint reads;

  private final @Nullable Footprint readsAndAssigns;

  /**
   * @param assignedByClause the column paths that each update clause assigns
   * @param read the paths of the columns, and metadata columns, that the statement's own
   *     expressions read. If empty, it may read anything, and no change is ever rebased
   */
  public DocumentEditor(
      Target target,
      StructType tableSchema,
      List<Set<List<String>>> assignedByClause,
      Optional<Set<List<String>>> read) {
    this.target = target;
    EditedColumn root = EditedColumn.root(target, tableSchema);
    clauses = new Clauses(root, assignedByClause, new Assigner(target.options(), buffer));
    reads = read.flatMap(paths -> Footprint.of(root, paths)).orElse(null);
    List<List<String>> touched = new ArrayList<>(read.orElse(Set.of()));
    assignedByClause.forEach(touched::addAll);
    // Declared system columns are assigned by SET *, to no effect.
    touched.removeIf(
        path ->
            path.size() == 1
                && root.field(path.get(0)).filter(EditedColumn::isServiceOwned).isPresent());
    readsAndAssigns = reads == null ? null : Footprint.of(root, touched).orElse(null);
  }

  /**
   * The change that gives the document the row's assigned values; empty if it has them already.
   *
   * @param stored the whole document, with or without system properties
   * @param newRow in the table's schema
   * @throws RejectedRowException if the row cannot be stored, or would destroy what is
   */
  public Optional<RowChange> update(
      String id, PartitionKey key, String etag, ObjectNode stored, InternalRow newRow) {
    ObjectNode before = JsonTrees.content(stored);
    try {
      JsonNode after = clauses.apply(before, newRow);
      List<Difference> changes = Difference.between(before, after);
      if (changes.isEmpty()) {
        return Optional.empty();
      }
      checkIdentity(before, after);
      return Optional.of(
          new RowChange.Replace(
              id, key, bytes(after, buffer), etag, rebase(before, after, changes)));
    } catch (Refusal | IOException e) {
      throw RowEncoder.rejection(
          target, JsonText.brief(TextNode.valueOf(id)), key.toString(), RowEncoder.reason(e));
    }
  }

  /**
   * The change that deletes the document.
   *
   * @param fetched holds at least the properties that the statement reads or assigns
   */
  public RowChange delete(String id, PartitionKey key, String etag, ObjectNode fetched) {
    Footprint footprint = readsAndAssigns;
    if (footprint == null) {
      return new RowChange.Delete(id, key, etag);
    }
    JsonNode values = footprint.valuesIn(fetched);
    return new RowChange.Delete(id, key, etag, version -> footprint.isSameIn(version, values));
  }

  /** A raw body, a map or a NULL struct can reach the id or the key without naming it. */
  private void checkIdentity(JsonNode before, JsonNode after) {
    if (!before.path(PropertyNames.ID).equals(after.path(PropertyNames.ID))) {
      throw Assigner.newIdentity(PropertyNames.ID);
    }
    for (KeyPath path : target.container().key().paths()) {
      List<String> names = path.segments();
      if (!Documents.sameValue(JsonTrees.at(before, names), JsonTrees.at(after, names))) {
        throw Assigner.newIdentity(path.toString());
      }
    }
  }

  private Rebase.@Nullable Replacement rebase(
      JsonNode before, JsonNode after, List<Difference> changes) {
    if (reads == null || readsAndAssigns == null) {
      return null;
    }
    boolean readsItsChange = !reads.isSameIn(after, reads.valuesIn(before));
    return new EditRebase(
        readsAndAssigns,
        readsAndAssigns.valuesIn(before),
        readsItsChange ? null : readsAndAssigns.valuesIn(after),
        changes);
  }

  static byte[] bytes(JsonNode document, DocumentBuffer buffer) throws IOException {
    Json.MAPPER.writeTree(buffer.start(), document);
    return buffer.finish();
  }
}
