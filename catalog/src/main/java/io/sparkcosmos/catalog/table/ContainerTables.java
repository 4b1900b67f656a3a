package io.sparkcosmos.catalog.table;

import io.sparkcosmos.catalog.metadata.CatalogAccount;
import io.sparkcosmos.catalog.metadata.SavedTable;
import io.sparkcosmos.catalog.target.TableState;
import io.sparkcosmos.core.client.ContainerRef;
import org.apache.spark.sql.catalyst.analysis.NoSuchTableException;
import org.apache.spark.sql.connector.catalog.Identifier;

/** Loads a catalog's containers as tables. */
public final class ContainerTables {
  private ContainerTables() {}

  public static CosmosTable load(CatalogAccount account, Identifier identifier)
      throws NoSuchTableException {
    ContainerRef container = account.container(identifier).ref();
    return of(account, container, account.store().load(container));
  }

  public static CosmosTable of(CatalogAccount account, ContainerRef container, SavedTable saved) {
    TableState state =
        new TableState(
            account.tableName(container.name()),
            container,
            account.layers().withTable(saved.options()),
            saved.columns());
    return new TruncatableContainer(state, () -> TableDescription.of(account, container, saved));
  }
}
