package io.sparkcosmos.core.key;

import com.fasterxml.jackson.databind.node.ArrayNode;
import io.sparkcosmos.core.json.Json;
import java.io.Serializable;
import java.util.List;

/** A partition key, or the leading levels of a hierarchical one. */
public record PartitionKey(List<KeyValue> levels) implements Serializable {
  public PartitionKey {
    levels = List.copyOf(levels);
  }

  public static PartitionKey of(KeyValue... levels) {
    return new PartitionKey(List.of(levels));
  }

  /** The JSON array that requests carry, such as {@code ["acme",7]}. */
  @Override
  public String toString() {
    ArrayNode array = Json.MAPPER.createArrayNode();
    levels.forEach(level -> array.add(level.toJson()));
    return array.toString();
  }
}
