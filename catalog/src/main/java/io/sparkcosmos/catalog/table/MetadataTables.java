package io.sparkcosmos.catalog.table;

import io.sparkcosmos.catalog.feed.ChangesTable;
import io.sparkcosmos.catalog.infer.ShapeTable;
import io.sparkcosmos.catalog.metadata.CatalogAccount;
import io.sparkcosmos.catalog.read.FeedRangesTable;
import io.sparkcosmos.catalog.write.marker.MarkersTable;
import java.util.Locale;
import java.util.Map;
import org.apache.spark.sql.catalyst.analysis.NoSuchTableException;
import org.apache.spark.sql.connector.catalog.Identifier;
import org.apache.spark.sql.connector.catalog.Table;

/** Loads the tables that describe a container, such as {@code db.container.feed_ranges}. */
public final class MetadataTables {
  private MetadataTables() {}

  public static Table load(CatalogAccount account, Identifier identifier)
      throws NoSuchTableException {
    String[] namespace = identifier.namespace();
    Identifier container = Identifier.of(new String[] {namespace[0]}, namespace[1]);
    return switch (identifier.name().toLowerCase(Locale.ROOT)) {
      case "changes" -> {
        CosmosTable table = ContainerTables.load(account, container);
        yield ChangesTable.of(table.state(), table.schema());
      }
      case "feed_ranges" ->
          new FeedRangesTable(ContainerTables.load(account, container).state().target(Map.of()));
      case "markers" ->
          new MarkersTable(ContainerTables.load(account, container).state().target(Map.of()));
      case "shape" -> new ShapeTable(ContainerTables.load(account, container).state(), false);
      case "shape_sample" -> new ShapeTable(ContainerTables.load(account, container).state(), true);
      default -> throw new NoSuchTableException(identifier);
    };
  }
}
