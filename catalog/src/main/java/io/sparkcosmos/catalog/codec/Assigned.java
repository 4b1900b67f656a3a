package io.sparkcosmos.catalog.codec;

import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** What a clause assigns of one column or field: all of it, some of its fields, or nothing. */
record Assigned(boolean isWhole, Map<Integer, Assigned> fields) {
  private static final Assigned NOTHING = new Assigned(false, Map.of());
  private static final Assigned WHOLE = new Assigned(true, Map.of());

  /** The paths start below {@code column}. */
  static Assigned of(EditedColumn column, Collection<List<String>> paths) {
    if (paths.isEmpty()) {
      return NOTHING;
    } else if (!column.isStruct() || paths.stream().anyMatch(List::isEmpty)) {
      return WHOLE;
    }
    Map<EditedColumn, List<List<String>>> below = new HashMap<>();
    for (List<String> path : paths) {
      EditedColumn field =
          column
              .field(path.get(0))
              .orElseThrow(() -> new IllegalArgumentException("No column " + path + " to assign."));
      below.computeIfAbsent(field, any -> new ArrayList<>()).add(path.subList(1, path.size()));
    }
    Map<Integer, Assigned> fields = new HashMap<>();
    below.forEach((field, rest) -> fields.put(field.ordinal(), of(field, rest)));
    return new Assigned(false, fields);
  }

  Assigned in(EditedColumn field) {
    return isWhole ? this : fields.getOrDefault(field.ordinal(), NOTHING);
  }

  boolean isNothing() {
    return !isWhole && fields.isEmpty();
  }
}
