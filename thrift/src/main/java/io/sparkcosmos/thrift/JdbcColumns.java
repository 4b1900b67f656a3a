package io.sparkcosmos.thrift;

import java.sql.DatabaseMetaData;
import java.sql.Types;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.apache.spark.sql.connector.catalog.Column;
import org.apache.spark.sql.connector.catalog.Table;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DecimalType;
import org.jspecify.annotations.Nullable;

/** Columns in JDBC's terms. */
final class JdbcColumns {
  private static final String ID = "id";

  private record JdbcType(
      int code, @Nullable Integer size, @Nullable Integer digits, @Nullable Integer radix) {
    JdbcType(int code) {
      this(code, null, null, null);
    }
  }

  private JdbcColumns() {}

  /** The values of {@link DatabaseMetaData#getColumns} from COLUMN_NAME on. */
  static @Nullable Object[] describe(Column column, int position) {
    JdbcType type = typeOf(column.dataType());
    return new @Nullable Object[] {
      column.name(),
      type.code(),
      column.dataType().sql(),
      type.size(),
      null, // BUFFER_LENGTH
      type.digits(),
      type.radix(),
      column.nullable() ? DatabaseMetaData.columnNullable : DatabaseMetaData.columnNoNulls,
      Objects.requireNonNullElse(column.comment(), ""),
      null, // COLUMN_DEF
      null, // SQL_DATA_TYPE
      null, // SQL_DATETIME_SUB
      null, // CHAR_OCTET_LENGTH
      position,
      column.nullable() ? "YES" : "NO",
      null, // SCOPE_CATALOG
      null, // SCOPE_SCHEMA
      null, // SCOPE_TABLE
      null, // SOURCE_DATA_TYPE
      "NO" // IS_AUTO_INCREMENT
    };
  }

  /**
   * The partition key and then the id, or nothing if some part is not a column: an id is unique
   * only within its partition, and a tool that took it for the key would merge rows.
   */
  static List<String> primaryKey(Table table) {
    List<String[]> paths =
        Stream.of(table.partitioning()).map(part -> part.references()[0].fieldNames()).toList();
    if (paths.isEmpty()
        || paths.stream().anyMatch(path -> path.length > 1)
        || Stream.of(table.columns()).map(Column::name).noneMatch(ID::equals)) {
      return List.of();
    }
    return Stream.concat(paths.stream().map(path -> path[0]), Stream.of(ID)).distinct().toList();
  }

  private static JdbcType typeOf(DataType type) {
    if (type instanceof DecimalType decimal) {
      return new JdbcType(Types.DECIMAL, decimal.precision(), decimal.scale(), 10);
    }
    return switch (type.typeName().split("[ (]", 2)[0]) {
      case "void" -> new JdbcType(Types.NULL);
      case "boolean" -> new JdbcType(Types.BOOLEAN, 1, null, null);
      case "byte" -> new JdbcType(Types.TINYINT, 3, 0, 10);
      case "short" -> new JdbcType(Types.SMALLINT, 5, 0, 10);
      case "integer" -> new JdbcType(Types.INTEGER, 10, 0, 10);
      case "long" -> new JdbcType(Types.BIGINT, 19, 0, 10);
      case "float" -> new JdbcType(Types.FLOAT, 7, 7, 10);
      case "double" -> new JdbcType(Types.DOUBLE, 15, 15, 10);
      case "string", "varchar", "char" -> new JdbcType(Types.VARCHAR);
      case "binary" -> new JdbcType(Types.BINARY);
      case "date" -> new JdbcType(Types.DATE, 10, null, null);
      case "timestamp", "timestamp_ntz" -> new JdbcType(Types.TIMESTAMP, 26, 6, null);
      case "array" -> new JdbcType(Types.ARRAY);
      case "map" -> new JdbcType(Types.JAVA_OBJECT);
      case "struct" -> new JdbcType(Types.STRUCT);
      default -> new JdbcType(Types.OTHER);
    };
  }
}
