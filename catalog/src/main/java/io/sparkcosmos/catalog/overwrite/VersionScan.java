package io.sparkcosmos.catalog.overwrite;

import static java.util.stream.Collectors.joining;

import io.sparkcosmos.catalog.codec.PropertyNames;
import io.sparkcosmos.catalog.codec.Schemas;
import io.sparkcosmos.catalog.filter.SqlText;
import io.sparkcosmos.catalog.interop.Seqs;
import io.sparkcosmos.catalog.read.CosmosScanBuilder;
import io.sparkcosmos.catalog.read.ScanRanges;
import io.sparkcosmos.catalog.target.Target;
import io.sparkcosmos.core.client.Query;
import io.sparkcosmos.core.client.QueryCursor;
import io.sparkcosmos.core.json.Json;
import io.sparkcosmos.core.key.FeedRange;
import io.sparkcosmos.core.key.KeyDefinition;
import io.sparkcosmos.core.option.ReadOptions;
import io.sparkcosmos.writer.MarkerPlan;
import java.util.Iterator;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.function.DoubleSupplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.spark.TaskContext;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.api.java.JavaSparkContext;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.analysis.UnresolvedAttribute;
import org.apache.spark.sql.catalyst.expressions.NamedExpression;
import org.apache.spark.sql.catalyst.plans.logical.Filter;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.Project;
import org.apache.spark.sql.connector.catalog.SupportsRead;
import org.apache.spark.sql.connector.catalog.TableCapability;
import org.apache.spark.sql.connector.read.ScanBuilder;
import org.apache.spark.sql.execution.CommandExecutionMode;
import org.apache.spark.sql.execution.QueryExecution;
import org.apache.spark.sql.execution.datasources.v2.DataSourceV2Relation;
import org.apache.spark.sql.execution.metric.SQLMetric;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.sql.util.CaseInsensitiveStringMap;
import org.apache.spark.util.DoubleAccumulator;
import scala.Option;

/**
 * The {@link Version} of each document in a scope, markers apart, read when the RDD is computed.
 *
 * @param requestCharge what computing it has cost
 */
record VersionScan(JavaRDD<String> versions, DoubleSupplier requestCharge) {
  static VersionScan of(Target target, Scope scope) {
    return scope instanceof Scope.Matching matching ? matching(target, matching) : all(target);
  }

  private static VersionScan all(Target target) {
    JavaSparkContext spark =
        JavaSparkContext.fromSparkContext(SparkSession.active().sparkContext());
    DoubleAccumulator charge = spark.sc().doubleAccumulator();
    List<FeedRange> ranges = ScanRanges.of(target);
    JavaRDD<String> versions =
        spark
            .parallelize(IntStream.range(0, ranges.size()).boxed().toList(), ranges.size())
            .flatMap(index -> read(target, ranges.get(index), charge));
    return new VersionScan(versions, charge::sum);
  }

  private static Iterator<String> read(Target target, FeedRange range, DoubleAccumulator charge) {
    KeyDefinition key = target.container().key();
    String properties =
        Stream.concat(
                Stream.of(PropertyNames.ID, PropertyNames.ETAG),
                key.paths().stream().map(path -> path.segments().get(0)))
            .distinct()
            .map(SqlText::quoted)
            .map(name -> name + ": c[" + name + "]")
            .collect(joining(", "));
    QueryCursor cursor =
        new QueryCursor(
                target.client(),
                Query.of("SELECT VALUE {" + properties + "} FROM c"),
                range,
                target.options().get(ReadOptions.PAGE_SIZE))
            .readingAhead(true);
    TaskContext task = TaskContext.get();
    task.addTaskCompletionListener(
        ended -> {
          cursor.close();
          charge.add(cursor.cost().requestCharge());
        });
    return Stream.generate(() -> cursor.hasNext() ? cursor.next() : null)
        .takeWhile(Objects::nonNull)
        .peek(document -> task.killTaskIfInterrupted())
        .filter(
            document -> !document.path(PropertyNames.ID).asText().startsWith(MarkerPlan.ID_PREFIX))
        .map(document -> Version.of(key, document))
        .iterator();
  }

  /**
   * An ordinary filtered scan. Only the body tells a null key from an absent one, or 5 from "5".
   */
  private static VersionScan matching(Target target, Scope.Matching scope) {
    StructType columns =
        Schemas.hasField(scope.columns(), List.of(PropertyNames.RAW_BODY))
            ? scope.columns()
            : scope.columns().add(PropertyNames.RAW_BODY, DataTypes.StringType);
    LogicalPlan table =
        DataSourceV2Relation.create(new Source(target, columns), Option.empty(), Option.empty());
    NamedExpression body = UnresolvedAttribute.quoted(PropertyNames.RAW_BODY);
    LogicalPlan bodies = new Project(Seqs.of(List.of(body)), new Filter(scope.condition(), table));
    QueryExecution query =
        SparkSession.active().sessionState().executePlan(bodies, CommandExecutionMode.ALL());
    KeyDefinition key = target.container().key();
    return new VersionScan(
        query
            .toRdd()
            .toJavaRDD()
            .map(row -> Version.of(key, Json.parse(row.getString(0), "A document"))),
        () -> chargeOf(query));
  }

  private static double chargeOf(QueryExecution query) {
    Option<SQLMetric> hundredths =
        query.executedPlan().collectLeaves().head().metrics().get("requestChargeHundredths");
    // A condition that is never true leaves no scan.
    return hundredths.isEmpty() ? 0 : hundredths.get().value() / 100.0;
  }

  private record Source(Target target, StructType fields) implements SupportsRead {
    @Override
    public String name() {
      return target.toString();
    }

    @Override
    @SuppressWarnings("deprecation") // Spark 3.5 leaves it abstract.
    public StructType schema() {
      return fields;
    }

    @Override
    public Set<TableCapability> capabilities() {
      return Set.of(TableCapability.BATCH_READ);
    }

    @Override
    public ScanBuilder newScanBuilder(CaseInsensitiveStringMap options) {
      return new CosmosScanBuilder(target, fields);
    }
  }
}
