package io.sparkcosmos.catalog.target;

import io.sparkcosmos.core.client.ContainerRef;
import java.util.Map;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;

/**
 * A table as it was loaded. Spark compares tables to reuse cached data, so this is a value.
 *
 * @param name the quoted SQL name, or null without a catalog
 * @param columns empty if they are to be inferred
 */
public record TableState(
    @Nullable String name, ContainerRef container, OptionLayers layers, StructType columns) {
  public Target target(Map<String, String> statementOptions) {
    Target target = Target.inSession(name, container, layers.resolve(statementOptions));
    if (target.allowance() != null) {
      target.allowance().continues(this);
    }
    return target;
  }

  /** What it spends counts towards the statement that uses the table next. */
  public Target inferenceTarget() {
    Target target = target(Map.of());
    if (target.allowance() != null) {
      target.allowance().paysToInfer(this);
    }
    return target;
  }
}
