package io.sparkcosmos.catalog.codec;

import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.apache.spark.sql.catalyst.util.ArrayData;
import org.apache.spark.sql.catalyst.util.GenericArrayData;
import org.jspecify.annotations.Nullable;

/** Reads a JSON array into an ARRAY. */
record ArrayReader(Slot elements) implements ValueReader {
  @Override
  public @Nullable Object read(JsonNode node) {
    return node.isArray() ? values(node, elements) : null;
  }

  /** The elements of an array, or the values of an object. */
  static ArrayData values(JsonNode container, Slot slot) {
    @Nullable Object[] values = new Object[container.size()];
    int i = 0;
    for (JsonNode value : container) {
      values[i++] = slot.read(value);
    }
    return new GenericArrayData(values);
  }

  @Override
  public @Nullable Object read(Tokens value) throws IOException {
    if (!value.isAt(JsonToken.START_ARRAY)) {
      return null;
    }
    List<@Nullable Object> values = new ArrayList<>();
    while (value.parser.nextToken() != JsonToken.END_ARRAY) {
      values.add(elements.read(value));
    }
    return new GenericArrayData(values.toArray());
  }
}
