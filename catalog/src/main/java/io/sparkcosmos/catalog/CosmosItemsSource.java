package io.sparkcosmos.catalog;

import io.sparkcosmos.catalog.metadata.FormatTargets;
import io.sparkcosmos.catalog.metadata.InferredSchemas;
import io.sparkcosmos.catalog.query.CustomQueries;
import io.sparkcosmos.catalog.table.CosmosTable;
import io.sparkcosmos.catalog.table.TableState;
import io.sparkcosmos.catalog.target.OptionLayers;
import io.sparkcosmos.catalog.target.Target;
import io.sparkcosmos.core.option.Options;
import java.util.Map;
import org.apache.spark.sql.connector.catalog.Table;
import org.apache.spark.sql.connector.catalog.TableProvider;
import org.apache.spark.sql.connector.expressions.Transform;
import org.apache.spark.sql.sources.DataSourceRegister;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.sql.util.CaseInsensitiveStringMap;

/** The format {@code cosmos.oltp}: a container named by options alone. */
public final class CosmosItemsSource implements TableProvider, DataSourceRegister {
  @Override
  public String shortName() {
    return CosmosTable.FORMAT;
  }

  @Override
  public boolean supportsExternalMetadata() {
    return true;
  }

  @Override
  public StructType inferSchema(CaseInsensitiveStringMap options) {
    SparkLine.checkRunning();
    Target target = FormatTargets.resolve(options.asCaseSensitiveMap());
    CustomQueries.refuseInherited(target, Options.parse(options.asCaseSensitiveMap()));
    return InferredSchemas.of(target);
  }

  @Override
  public Table getTable(StructType schema, Transform[] key, Map<String, String> options) {
    SparkLine.checkRunning();
    Target target = FormatTargets.resolve(options);
    return new CosmosTable(
        new TableState(null, target.container(), OptionLayers.ofFormat(options), schema), Map::of);
  }
}
