package io.sparkcosmos.catalog.ddl;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.sparkcosmos.catalog.codec.Schemas;
import io.sparkcosmos.catalog.metadata.CatalogAccount;
import io.sparkcosmos.catalog.metadata.ContainerDirectory;
import io.sparkcosmos.catalog.metadata.SavedTable;
import io.sparkcosmos.catalog.overwrite.Leftovers;
import io.sparkcosmos.catalog.table.ContainerTables;
import io.sparkcosmos.catalog.table.CosmosTable;
import io.sparkcosmos.core.client.ContainerInfo;
import io.sparkcosmos.core.client.ContainerRef;
import io.sparkcosmos.core.error.ConnectorException;
import io.sparkcosmos.core.key.KeyDefinition;
import java.util.Map;
import java.util.Set;
import org.apache.spark.sql.catalyst.analysis.NoSuchTableException;
import org.apache.spark.sql.connector.catalog.Identifier;
import org.apache.spark.sql.connector.catalog.StagedTable;
import org.apache.spark.sql.connector.expressions.Transform;
import org.apache.spark.sql.connector.write.LogicalWriteInfo;
import org.apache.spark.sql.connector.write.WriteBuilder;
import org.apache.spark.sql.types.StructType;

/** REPLACE TABLE: an overwrite that also declares new columns. The container itself stays. */
public final class ReplaceTable {
  private ReplaceTable() {}

  public static StagedTable run(
      CatalogAccount account,
      Identifier identifier,
      StructType schema,
      Transform[] partitionedBy,
      Map<String, String> properties)
      throws NoSuchTableException {
    GivenProperties given = GivenProperties.parse(properties);
    CreateTable.checkProvider(account, given);
    ContainerRef container = account.container(identifier).ref();
    ContainerInfo current = account.directory().reread(container);
    String name = account.tableName(container.name());
    checkKeys(name, current, partitionedBy, given);
    ObjectNode unused = ContainerSettings.change(current.definition(), given, Set.of());
    given
        .throughput()
        .ifPresent(
            wanted ->
                GivenProperties.checkChange(
                    name, account.client().readOffer(container.name()), wanted));

    SavedTable before = account.store().load(container);
    SavedTable after =
        new SavedTable(
            Schemas.respell(DeclaredColumns.of(given).orElse(schema), container.key()),
            before.options().overriddenBy(given.options()),
            given.values().getOrDefault(Property.COMMENT, before.comment()));
    CosmosTable table = ContainerTables.of(account, container, after);
    if (!after.columns().isEmpty()) {
      DeclaredColumns.checkWritable(table.state());
    }
    return new Replacement(table, () -> save(account, container, given, after));
  }

  private static void checkKeys(
      String name, ContainerInfo current, Transform[] partitionedBy, GivenProperties given) {
    KeyDefinition key = current.ref().key();
    KeyDefinition wanted = NewKey.of(partitionedBy, given, key.paths());
    boolean namesHashing =
        given.values().containsKey(Property.PARTITION_KEY_VERSION)
            || given.values().containsKey(Property.COSMOS_PARTITION_KEY_DEFINITION);
    if (namesHashing ? !wanted.equals(key) : !wanted.paths().equals(key.paths())) {
      throw fixed(name, "partition key is " + key.toJson());
    }
    JsonNode unique = current.definition().at("/uniqueKeyPolicy/uniqueKeys");
    JsonNode wantedUnique = ContainerSettings.create(key, given).at("/uniqueKeyPolicy/uniqueKeys");
    if (given.values().containsKey(Property.UNIQUE_KEYS)
        && !wantedUnique.findValues("paths").equals(unique.findValues("paths"))) {
      throw fixed(name, "unique keys are " + unique.findValues("paths"));
    }
  }

  private static ConnectorException fixed(String name, String fact) {
    return new ConnectorException(
        "Cannot replace "
            + name
            + ": its "
            + fact
            + ", which a container keeps for good. Leave that out of the statement, or create"
            + " another table and copy the documents.");
  }

  private static void save(
      CatalogAccount account, ContainerRef container, GivenProperties given, SavedTable table) {
    account.store().save(container, table);
    ObjectNode current = account.directory().reread(container).definition();
    ObjectNode wanted = ContainerSettings.change(current, given, Set.of());
    given
        .throughput()
        .ifPresent(units -> account.client().replaceThroughput(container.name(), units));
    if (!wanted.equals(current)) {
      account.client().replaceContainer(container.name(), wanted);
    }
    ContainerDirectory.forget(container.name());
  }

  private static final class Replacement extends CosmosTable implements StagedTable {
    private final Runnable save;
    private boolean hasQuery;

    Replacement(CosmosTable table, Runnable save) {
      super(table);
      this.save = save;
    }

    /** Spark 3.5 asks for an append, taking a staged table to be empty. */
    @Override
    public WriteBuilder newWriteBuilder(LogicalWriteInfo info) {
      hasQuery = true;
      return writeBuilder(info).replaceAll();
    }

    @Override
    public void commitStagedChanges() {
      if (!hasQuery) {
        Leftovers.truncate(state().target(Map.of()), false);
      }
      save.run();
    }

    @Override
    public void abortStagedChanges() {}
  }
}
