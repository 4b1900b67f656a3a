package io.sparkcosmos.catalog.codec;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.sparkcosmos.core.json.Json;
import java.util.List;

/** Changes JSON trees by copying, so that the versions share all that they have in common. */
final class JsonTrees {
  private JsonTrees() {}

  /** The properties of an object, or none for any other value. */
  static ObjectNode shallowCopy(JsonNode node) {
    ObjectNode copy = Json.MAPPER.createObjectNode();
    return node instanceof ObjectNode object ? copy.setAll(object) : copy;
  }

  /** A document without the service's own properties. */
  static ObjectNode content(JsonNode document) {
    return shallowCopy(document).remove(PropertyNames.SERVICE_OWNED);
  }

  static JsonNode at(JsonNode root, List<String> path) {
    JsonNode node = root;
    for (String name : path) {
      node = node.path(name);
    }
    return node;
  }

  /** A missing node removes the property. */
  static void put(ObjectNode object, String name, JsonNode value) {
    if (value.isMissingNode()) {
      object.remove(name);
    } else {
      object.set(name, value);
    }
  }

  /** A copy with another value at the path, whose parents are objects. */
  static ObjectNode with(JsonNode root, List<String> path, JsonNode value) {
    ObjectNode copy = shallowCopy(root);
    String name = path.get(0);
    put(
        copy,
        name,
        path.size() == 1 ? value : with(root.path(name), path.subList(1, path.size()), value));
    return copy;
  }
}
