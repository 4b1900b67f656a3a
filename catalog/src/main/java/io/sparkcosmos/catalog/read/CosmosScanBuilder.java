package io.sparkcosmos.catalog.read;

import io.sparkcosmos.catalog.target.Target;
import java.util.ArrayList;
import java.util.List;
import org.apache.spark.sql.connector.expressions.filter.Predicate;
import org.apache.spark.sql.connector.read.Scan;
import org.apache.spark.sql.connector.read.ScanBuilder;
import org.apache.spark.sql.connector.read.SupportsPushDownRequiredColumns;
import org.apache.spark.sql.connector.read.SupportsPushDownV2Filters;
import org.apache.spark.sql.types.StructType;

/** Learns from Spark which columns and which keys a scan needs. */
public final class CosmosScanBuilder
    implements ScanBuilder, SupportsPushDownV2Filters, SupportsPushDownRequiredColumns {
  private final Target target;
  private final StructType tableSchema;
  private StructType readSchema;
  private KeyChoices keys = KeyChoices.ANY;
  private List<Predicate> pushed = List.of();

  public CosmosScanBuilder(Target target, StructType tableSchema) {
    this.target = target;
    this.tableSchema = tableSchema;
    this.readSchema = tableSchema;
  }

  /** Key conditions only narrow the scan, so Spark gets every predicate back to check. */
  @Override
  public Predicate[] pushPredicates(Predicate[] predicates) {
    KeyPredicates translator = new KeyPredicates(target, tableSchema);
    List<Predicate> onKey = new ArrayList<>();
    keys = KeyChoices.ANY;
    for (Predicate predicate : predicates) {
      KeyChoices choices = translator.translate(predicate);
      if (!choices.equals(KeyChoices.ANY)) {
        keys = keys.and(choices);
        onKey.add(predicate);
      }
    }
    pushed = keys.fixesFirstLevel() ? onKey : List.of();
    return predicates;
  }

  @Override
  public Predicate[] pushedPredicates() {
    return pushed.toArray(Predicate[]::new);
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
        pushed.stream().map(Predicate::describe).sorted().toList());
  }
}
