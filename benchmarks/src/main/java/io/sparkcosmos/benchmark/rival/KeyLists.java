package io.sparkcosmos.benchmark.rival;

import com.fasterxml.jackson.databind.node.TextNode;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.StringJoiner;
import org.apache.spark.api.java.function.MapPartitionsFunction;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Encoders;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.RowFactory;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.unsafe.types.UTF8String;

/** Looks keys up without knowing where they are: each list of them goes to every partition. */
public final class KeyLists {
  private static final int KEYS_PER_LIST = 15_000;

  private KeyLists() {}

  /** The columns of {@code schema} must be strings or numbers. */
  public static Dataset<Row> lookUp(Dataset<Row> keys, Place place, StructType schema) {
    List<String> ranges = Sdk.ranges(place);
    MapPartitionsFunction<Row, Row> fetch =
        rows -> {
          List<Row> found = new ArrayList<>();
          while (rows.hasNext()) {
            String query = queryOfNextList(rows);
            for (String range : ranges) {
              Sdk.query(place, query, range, schema)
                  .forEachRemaining(row -> found.add(external(row, schema)));
            }
          }
          return found.iterator();
        };
    return keys.mapPartitions(fetch, Encoders.row(schema));
  }

  private static String queryOfNextList(Iterator<Row> keys) {
    StringJoiner query =
        new StringJoiner(",", "SELECT * FROM c WHERE c." + Place.KEY_COLUMN + " IN (", ")");
    for (int i = 0; i < KEYS_PER_LIST && keys.hasNext(); i++) {
      query.add(TextNode.valueOf(keys.next().getString(0)).toString());
    }
    return query.toString();
  }

  private static Row external(InternalRow row, StructType schema) {
    Object[] values = new Object[schema.size()];
    for (int i = 0; i < values.length; i++) {
      Object value = row.get(i, schema.fields()[i].dataType());
      values[i] = value instanceof UTF8String text ? text.toString() : value;
    }
    return RowFactory.create(values);
  }
}
