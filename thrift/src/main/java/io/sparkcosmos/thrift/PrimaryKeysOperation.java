package io.sparkcosmos.thrift;

import org.apache.hadoop.hive.serde2.thrift.Type;
import org.apache.hive.service.cli.FetchOrientation;
import org.apache.hive.service.cli.HiveSQLException;
import org.apache.hive.service.cli.OperationState;
import org.apache.hive.service.cli.RowSet;
import org.apache.hive.service.cli.RowSetFactory;
import org.apache.hive.service.cli.TableSchema;
import org.apache.hive.service.cli.operation.GetPrimaryKeysOperation;
import org.apache.hive.service.cli.session.HiveSession;
import org.apache.hive.service.rpc.thrift.TRowSet;
import org.apache.hive.service.rpc.thrift.TTableSchema;

/** Has rows of its own, because Hive's are private, and their KEY_SEQ is misspelt. */
abstract class PrimaryKeysOperation extends GetPrimaryKeysOperation {
  private static final TableSchema COLUMNS =
      new TableSchema()
          .addStringColumn("TABLE_CAT", "Catalog")
          .addStringColumn("TABLE_SCHEM", "Database")
          .addStringColumn("TABLE_NAME", "Table")
          .addStringColumn("COLUMN_NAME", "Column")
          .addPrimitiveColumn("KEY_SEQ", Type.INT_TYPE, "Position in the key, from 1")
          .addStringColumn("PK_NAME", "Name of the key");

  private final RowSet rows;

  PrimaryKeysOperation(HiveSession connection) {
    super(connection, "", "", "");
    rows = RowSetFactory.create(COLUMNS, connection.getProtocolVersion(), false);
  }

  abstract void fill(RowSet rows) throws HiveSQLException;

  @Override
  public void runInternal() throws HiveSQLException {
    setState(OperationState.RUNNING);
    fill(rows);
    setState(OperationState.FINISHED);
  }

  @Override
  public TTableSchema getResultSetSchema() {
    return COLUMNS.toTTableSchema();
  }

  @Override
  public TRowSet getNextRowSet(FetchOrientation orientation, long maxRows) throws HiveSQLException {
    assertState(OperationState.FINISHED);
    validateDefaultFetchOrientation(orientation);
    if (orientation == FetchOrientation.FETCH_FIRST) {
      rows.setStartOffset(0);
    }
    return rows.extractSubset((int) maxRows).toTRowSet();
  }
}
