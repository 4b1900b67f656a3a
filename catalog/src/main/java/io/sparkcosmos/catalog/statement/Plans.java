package io.sparkcosmos.catalog.statement;

import io.sparkcosmos.catalog.interop.Seqs;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;

/** Walks logical plans. */
final class Plans {
  private Plans() {}

  /** Every node, parents first, those of subqueries included. */
  static List<LogicalPlan> nodes(LogicalPlan plan) {
    List<LogicalPlan> nodes = new ArrayList<>();
    collect(plan, nodes);
    return nodes;
  }

  private static void collect(LogicalPlan plan, List<LogicalPlan> nodes) {
    nodes.add(plan);
    Seqs.<LogicalPlan>list(plan.children()).forEach(child -> collect(child, nodes));
    Seqs.<LogicalPlan>list(plan.subqueries()).forEach(subquery -> collect(subquery, nodes));
  }

  static <T> Optional<T> first(LogicalPlan plan, Class<T> type) {
    return nodes(plan).stream().filter(type::isInstance).map(type::cast).findFirst();
  }
}
