package io.sparkcosmos.catalog.statement;

import static java.util.stream.Collectors.toUnmodifiableSet;

import io.sparkcosmos.catalog.target.LoadedTable;
import io.sparkcosmos.core.error.ConnectorException;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.WriteDelta;
import org.apache.spark.sql.execution.datasources.v2.DataSourceV2Relation;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;

/**
 * What an UPDATE, DELETE or MERGE does with its target's columns. A path is a column and then its
 * fields, spelled as in the table's schema.
 *
 * @param assignedByClause the paths that each update clause assigns, in the statement's order
 * @param read the paths that conditions and assigned values read; empty if it may be any
 * @param safeToRepeat whether a second run over a partial result ends in the same state
 */
public record RowChanges(
    List<Set<List<String>>> assignedByClause,
    Optional<Set<List<String>>> read,
    boolean safeToRepeat)
    implements Serializable {
  private static final RowChanges UNKNOWN = new RowChanges(List.of(), Optional.empty(), false);

  /** These change with any property. */
  private static final Set<String> WHOLE_DOCUMENT = Set.of("_rawBody", "_etag", "_ts");

  /**
   * Call it while the write is built or started. Under EXPLAIN the plan is not known, so call
   * {@link #requireKnown} before writing.
   */
  public static RowChanges ofCurrentStatement(StructType tableSchema) {
    return CurrentStatement.execution()
        .map(execution -> of(execution.analyzed(), tableSchema))
        .orElse(UNKNOWN);
  }

  private static RowChanges of(LogicalPlan statement, StructType schema) {
    if (!(CurrentStatement.command(statement) instanceof WriteDelta write
        && write.originalTable() instanceof DataSourceV2Relation target
        && target.table() instanceof LoadedTable table)) {
      return UNKNOWN;
    }
    List<Clause> clauses = Clause.allOf(write);
    if (clauses.isEmpty()) {
      return UNKNOWN;
    }
    TargetColumns columns = TargetColumns.of(write, schema);
    List<Set<List<String>>> assigned = new ArrayList<>();
    List<Expression> evaluated = new ArrayList<>(List.of(write.condition()));
    for (Clause clause : clauses) {
      evaluated.add(clause.condition());
      if (clause.action() == Clause.Action.UPDATE) {
        Map<List<String>, Expression> values = columns.assignedBy(clause);
        assigned.add(columns.wholeStructs(values.keySet()));
        evaluated.addAll(values.values());
      }
    }
    Set<List<String>> paths =
        evaluated.stream().flatMap(columns::readBy).collect(toUnmodifiableSet());
    Optional<Set<List<String>>> read =
        paths.stream()
                .map(path -> path.get(0))
                .anyMatch(
                    name -> WHOLE_DOCUMENT.contains(name) || schema.getFieldIndex(name).isEmpty())
            ? Optional.empty()
            : Optional.of(paths);
    Repeats repeats = new Repeats(table.state().container(), columns, write.condition(), clauses);
    return new RowChanges(
        List.copyOf(assigned), read, repeats.areSafe(Plans.nodes(statement), read));
  }

  /** Refuses, on the driver, a write that would run without knowing what it assigns. */
  @SuppressWarnings("ReferenceEquality") // A known DELETE can have the same components.
  public void requireKnown() {
    if (this == UNKNOWN) {
      throw new ConnectorException(
          "Cannot change rows: Spark is running the statement outside a SQL execution, so the"
              + " columns that it assigns are not known. Run it with spark.sql(…).");
    }
  }

  /** An {@link Optional} cannot be serialized. */
  private Object writeReplace() {
    return new Sent(assignedByClause, read.orElse(null), safeToRepeat);
  }

  private record Sent(
      List<Set<List<String>>> assignedByClause,
      @Nullable Set<List<String>> read,
      boolean safeToRepeat)
      implements Serializable {
    private Object readResolve() {
      return new RowChanges(assignedByClause, Optional.ofNullable(read), safeToRepeat);
    }
  }
}
