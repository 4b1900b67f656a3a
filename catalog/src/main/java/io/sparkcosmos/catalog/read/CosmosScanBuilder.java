package io.sparkcosmos.catalog.read;

import io.sparkcosmos.catalog.target.Target;
import io.sparkcosmos.core.option.ReadOptions;
import java.util.ArrayList;
import java.util.List;
import org.apache.spark.sql.connector.read.Scan;
import org.apache.spark.sql.connector.read.ScanBuilder;
import org.apache.spark.sql.connector.read.SupportsPushDownFilters;
import org.apache.spark.sql.connector.read.SupportsPushDownRequiredColumns;
import org.apache.spark.sql.sources.Filter;
import org.apache.spark.sql.types.StructType;

/**
 * Learns from Spark which columns and which keys a scan needs. It takes the older kind of filter on
 * purpose: Spark's translation to the newer fails an assertion on some valid conditions, such as a
 * cast to BOOLEAN inside an AND, before a connector can decline them.
 */
public final class CosmosScanBuilder
    implements ScanBuilder, SupportsPushDownFilters, SupportsPushDownRequiredColumns {
  private final Target target;
  private final StructType tableSchema;
  private StructType readSchema;
  private KeyChoices keys = KeyChoices.ANY;
  private List<Filter> pushed = List.of();

  public CosmosScanBuilder(Target target, StructType tableSchema) {
    this.target = target;
    this.tableSchema = tableSchema;
    this.readSchema = tableSchema;
  }

  /** Key conditions only narrow the scan, so Spark gets every filter back to check. */
  @Override
  public Filter[] pushFilters(Filter[] filters) {
    if (!target.options().get(ReadOptions.PUSH_DOWN)) {
      return filters;
    }
    KeyFilters translator = new KeyFilters(target, tableSchema);
    List<Filter> onKey = new ArrayList<>();
    keys = KeyChoices.ANY;
    for (Filter filter : filters) {
      KeyChoices choices = translator.translate(filter);
      if (!choices.equals(KeyChoices.ANY)) {
        keys = keys.and(choices);
        onKey.add(filter);
      }
    }
    pushed = keys.fixesFirstLevel() ? onKey : List.of();
    return filters;
  }

  @Override
  public Filter[] pushedFilters() {
    return pushed.toArray(Filter[]::new);
  }

  @Override
  public void pruneColumns(StructType requiredSchema) {
    readSchema = requiredSchema;
  }

  @Override
  public Scan build() {
    return new CosmosScan(
        target,
        tableSchema,
        readSchema,
        keys.prefixes(),
        pushed.stream().map(Filter::toString).sorted().toList());
  }
}
