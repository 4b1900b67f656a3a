package io.sparkcosmos.catalog.statement;

import java.util.Optional;
import org.apache.spark.SparkContext;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.QueryPlanningTracker;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.WithCTE;
import org.apache.spark.sql.execution.QueryExecution;
import org.apache.spark.sql.execution.SQLExecution;
import scala.Option;

/** The command that this thread is planning or running, which Spark registers as an execution. */
final class CurrentStatement {
  private CurrentStatement() {}

  /** Empty where a plan is only being shown. */
  static Optional<QueryExecution> execution() {
    SparkContext context = SparkSession.active().sparkContext();
    Option<QueryPlanningTracker> planning = QueryPlanningTracker.get();
    return Optional.ofNullable(context.getLocalProperty(SQLExecution.EXECUTION_ID_KEY()))
        .map(id -> SQLExecution.getQueryExecution(Long.parseLong(id)))
        // Under another tracker, the execution only surrounds the statement being planned.
        .filter(execution -> planning.isEmpty() || planning.get().equals(execution.tracker()));
  }

  static LogicalPlan command(LogicalPlan statement) {
    return statement instanceof WithCTE with ? command(with.plan()) : statement;
  }
}
