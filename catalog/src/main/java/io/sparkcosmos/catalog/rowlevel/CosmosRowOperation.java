package io.sparkcosmos.catalog.rowlevel;

import io.sparkcosmos.catalog.codec.ColumnUse;
import io.sparkcosmos.catalog.codec.RowHandle;
import io.sparkcosmos.catalog.metadata.InferredSchemas;
import io.sparkcosmos.catalog.query.CustomQueries;
import io.sparkcosmos.catalog.read.CosmosScanBuilder;
import io.sparkcosmos.catalog.statement.MergeInserts;
import io.sparkcosmos.catalog.statement.RowChanges;
import io.sparkcosmos.catalog.table.TableState;
import io.sparkcosmos.catalog.target.StatementReads;
import org.apache.spark.sql.catalyst.plans.logical.Command;
import org.apache.spark.sql.connector.expressions.Expressions;
import org.apache.spark.sql.connector.expressions.NamedReference;
import org.apache.spark.sql.connector.read.ScanBuilder;
import org.apache.spark.sql.connector.write.DeltaWrite;
import org.apache.spark.sql.connector.write.DeltaWriteBuilder;
import org.apache.spark.sql.connector.write.LogicalWriteInfo;
import org.apache.spark.sql.connector.write.SupportsDelta;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.sql.util.CaseInsensitiveStringMap;

/** One UPDATE, DELETE or MERGE, which Spark asks for a scan and then for a write. */
public final class CosmosRowOperation implements SupportsDelta {
  private final Command command;
  private final TableState table;
  private final StructType schema;

  public CosmosRowOperation(Command command, TableState table, StructType schema) {
    CustomQueries.refuseWrite(table);
    this.command = command;
    this.table = table;
    this.schema = schema;
  }

  @Override
  public Command command() {
    return command;
  }

  /**
   * Rows are named by their metadata instead. A row id must be NOT NULL, and once a MERGE mentions
   * any metadata column, Spark demands a value for every such one from its INSERT clause.
   */
  @Override
  public NamedReference[] rowId() {
    return new NamedReference[0];
  }

  @Override
  public NamedReference[] requiredMetadataAttributes() {
    RowHandle content = command == Command.DELETE ? RowHandle.READ : RowHandle.STORED;
    return new NamedReference[] {
      Expressions.column(RowHandle.VERSION.column()), Expressions.column(content.column())
    };
  }

  @Override
  public ScanBuilder newScanBuilder(CaseInsensitiveStringMap options) {
    StatementReads.add(table.container());
    StructType marked =
        RowChanges.ofCurrentStatement(schema)
            .read()
            .map(paths -> ColumnUse.mark(schema, paths))
            .orElse(schema);
    return new CosmosScanBuilder(table.target(options.asCaseSensitiveMap()), marked);
  }

  @Override
  public DeltaWriteBuilder newWriteBuilder(LogicalWriteInfo info) {
    Statement statement =
        new Statement(
            command,
            table.target(info.options().asCaseSensitiveMap()),
            schema,
            MergeInserts.schema(table, schema),
            RowChanges.ofCurrentStatement(schema));
    return new DeltaWriteBuilder() {
      @Override
      public DeltaWrite build() {
        return RowWrite.plan(
            statement, info.queryId(), () -> InferredSchemas.forget(table.container()));
      }
    };
  }

  @Override
  public String description() {
    return command + " " + table.container().name();
  }

  @Override
  public String toString() {
    return description();
  }
}
