package io.sparkcosmos.catalog.codec;

import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.apache.spark.sql.catalyst.util.ArrayBasedMapData;
import org.apache.spark.sql.catalyst.util.ArrayData;
import org.apache.spark.sql.catalyst.util.GenericArrayData;
import org.jspecify.annotations.Nullable;

/** Reads a JSON object into a MAP with STRING keys. */
record MapReader(Slot values) implements ValueReader {
  @Override
  public @Nullable Object read(JsonNode node) {
    return node.isObject()
        ? new ArrayBasedMapData(
            keys(node.fieldNames(), node.size()), ArrayReader.values(node, values))
        : null;
  }

  @Override
  public @Nullable Object read(Tokens value) throws IOException {
    if (!value.isAt(JsonToken.START_OBJECT)) {
      return null;
    }
    Set<String> names = new LinkedHashSet<>();
    List<@Nullable Object> read = new ArrayList<>();
    for (String name = value.parser.nextFieldName();
        name != null;
        name = value.parser.nextFieldName()) {
      if (!names.add(name)) {
        return null;
      }
      value.parser.nextToken();
      read.add(values.read(value));
    }
    return new ArrayBasedMapData(
        keys(names.iterator(), names.size()), new GenericArrayData(read.toArray()));
  }

  private static ArrayData keys(Iterator<String> names, int count) {
    Object[] keys = new Object[count];
    for (int i = 0; i < count; i++) {
      keys[i] = JsonText.utf8(names.next());
    }
    return new GenericArrayData(keys);
  }
}
