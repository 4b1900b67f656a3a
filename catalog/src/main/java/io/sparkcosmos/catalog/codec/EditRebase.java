package io.sparkcosmos.catalog.codec;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.sparkcosmos.core.error.RejectedRowException;
import io.sparkcosmos.writer.Documents;
import io.sparkcosmos.writer.Rebase;
import java.io.IOException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One document's update, as it applies to a later version.
 *
 * @param footprint all that the statement reads or assigns
 * @param before its values in the version that was read
 * @param after its values after the update; null if the statement reads what it changes. Two racing
 *     {@code n + 1} give the same value, so there the value alone does not show whose it is
 */
record EditRebase(
    Footprint footprint, JsonNode before, @Nullable JsonNode after, List<Difference> changes)
    implements Rebase.Replacement {

  @Override
  public boolean suits(ObjectNode version) {
    return footprint.isSameIn(version, before)
        && changes.stream().allMatch(change -> fits(change, version));
  }

  private static boolean fits(Difference change, ObjectNode version) {
    List<String> path = change.path();
    return JsonTrees.at(version, path.subList(0, path.size() - 1)).isObject()
        && Documents.sameValue(JsonTrees.at(version, path), change.before());
  }

  @Override
  public byte[] applyTo(ObjectNode version) {
    ObjectNode edited = JsonTrees.content(version);
    for (Difference change : changes) {
      edited = JsonTrees.with(edited, change.path(), change.after());
    }
    try {
      return DocumentEditor.bytes(edited, new DocumentBuffer());
    } catch (Refusal | IOException e) {
      throw new RejectedRowException(RowEncoder.reason(e));
    }
  }

  @Override
  public boolean showsIn(ObjectNode version) {
    return after != null
        && footprint.isSameIn(version, after)
        && changes.stream()
            .allMatch(
                change ->
                    Documents.sameValue(JsonTrees.at(version, change.path()), change.after()));
  }
}
