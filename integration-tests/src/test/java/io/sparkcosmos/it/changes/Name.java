package io.sparkcosmos.it.changes;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;

/** What identifies a document. A null key and an absent one differ. */
record Name(String id, JsonNode key) {
  /** The state of a document that does not exist. */
  static final JsonNode GONE = MissingNode.getInstance();

  static Name of(JsonNode document) {
    return new Name(document.get("id").asText(), document.path("pk"));
  }

  /** A document with nothing else. */
  ObjectNode document() {
    ObjectNode document = Json.object().put("id", id);
    return key.isMissingNode() ? document : document.set("pk", key);
  }

  /** As failures name a row. */
  String label() {
    return label(id, "[" + (key.isMissingNode() ? "{}" : key) + "]");
  }

  static String label(String id, String key) {
    return "id " + TextNode.valueOf(id) + " with key " + key;
  }

  @Override
  public String toString() {
    return document().toString();
  }
}
