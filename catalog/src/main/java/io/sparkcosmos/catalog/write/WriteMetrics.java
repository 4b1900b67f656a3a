package io.sparkcosmos.catalog.write;

import io.sparkcosmos.writer.WriteTally;
import java.math.BigDecimal;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import org.apache.spark.TaskContext;
import org.apache.spark.sql.connector.metric.CustomMetric;
import org.apache.spark.sql.execution.metric.CustomMetrics;
import org.apache.spark.sql.execution.metric.SQLMetric;

/** A write's figures in the Spark UI. Spark creates each by its class name, so all are public. */
public final class WriteMetrics {
  private static final List<WriteMetric> COMMON =
      List.of(
          new Rows(),
          new Rejected(),
          new Requests(),
          new RequestUnits(),
          new Throttles(),
          new Retries(),
          new Markers());

  private static final List<WriteMetric> OF_APPEND = List.of(new Skipped());
  private static final List<WriteMetric> OF_STATEMENT =
      List.of(new Inserted(), new Updated(), new Deleted(), new Unchanged());

  /** Spark ignores the readings of those that a write does not support. */
  static final List<WriteMetric> ALL =
      Stream.of(COMMON, OF_APPEND, OF_STATEMENT).flatMap(List::stream).toList();

  private WriteMetrics() {}

  public static CustomMetric[] supported() {
    return Stream.concat(COMMON.stream(), OF_APPEND.stream()).toArray(CustomMetric[]::new);
  }

  /** Those of an UPDATE, DELETE or MERGE. */
  public static CustomMetric[] ofStatement() {
    return Stream.concat(COMMON.stream(), OF_STATEMENT.stream()).toArray(CustomMetric[]::new);
  }

  /**
   * Sets the task's final values. Spark takes its last reading before it lets the writer commit,
   * and so would miss every row still pending then: for a small write, all of them.
   */
  static void publish(TaskContext task, WriteTally tally) {
    task.taskMetrics().outputMetrics().setRecordsWritten(tally.rowsWritten());
    var accumulators = task.taskMetrics().accumulators().iterator();
    while (accumulators.hasNext()) {
      if (accumulators.next() instanceof SQLMetric accumulator) {
        for (WriteMetric metric : ALL) {
          if (accumulator.metricType().equals(CustomMetrics.buildV2CustomMetricTypeName(metric))) {
            accumulator.set(metric.reading(tally).value());
          }
        }
      }
    }
  }

  /** Spark also shows a metric of this name as the task's output. */
  public static final class Rows extends WriteMetric {
    public Rows() {
      super("recordsWritten", "rows written", WriteTally::rowsWritten);
    }
  }

  /** Rows that the strategy passed over. */
  public static final class Skipped extends WriteMetric {
    public Skipped() {
      super("rowsSkipped", "rows skipped", WriteTally::rowsSkipped);
    }
  }

  /** Documents that a statement created. */
  public static final class Inserted extends WriteMetric {
    public Inserted() {
      super("rowsInserted", "rows inserted", WriteTally::rowsCreated);
    }
  }

  /** Documents that a statement changed. */
  public static final class Updated extends WriteMetric {
    public Updated() {
      super("rowsUpdated", "rows updated", WriteTally::rowsUpdated);
    }
  }

  /** Documents that a statement deleted. */
  public static final class Deleted extends WriteMetric {
    public Deleted() {
      super("rowsDeleted", "rows deleted", WriteTally::rowsDeleted);
    }
  }

  /** Matched documents that were as the statement wanted them, or already gone. */
  public static final class Unchanged extends WriteMetric {
    public Unchanged() {
      super("rowsUnchanged", "rows unchanged", WriteTally::rowsSkipped);
    }
  }

  /** Rows that went to the quarantine. */
  public static final class Rejected extends WriteMetric {
    public Rejected() {
      super("rowsRejected", "rows rejected", WriteTally::rowsRejected);
    }
  }

  /** Markers that tasks left for the driver to delete. */
  public static final class Markers extends WriteMetric {
    public Markers() {
      super("markersKept", "markers kept until job commit", WriteTally::markersKept);
    }
  }

  /** Requests that carried rows. */
  public static final class Requests extends WriteMetric {
    public Requests() {
      super("writeRequests", "write requests", WriteTally::requests);
    }
  }

  /** Metrics are whole numbers, so tasks report hundredths. */
  public static final class RequestUnits extends WriteMetric {
    public RequestUnits() {
      super(
          "writeRequestUnits",
          "request units (RU) for writing",
          tally -> Math.round(tally.requestCharge() * 100));
    }

    @Override
    public String aggregateTaskMetrics(long[] hundredths) {
      return BigDecimal.valueOf(Arrays.stream(hundredths).sum(), 2).toPlainString();
    }
  }

  /** Operations answered with 429. */
  public static final class Throttles extends WriteMetric {
    public Throttles() {
      super("writeThrottles", "operations throttled", WriteTally::throttles);
    }
  }

  /** Operations sent again for any other reason. */
  public static final class Retries extends WriteMetric {
    public Retries() {
      super("writeRetries", "operations retried", WriteTally::retries);
    }
  }
}
