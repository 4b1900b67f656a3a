package io.sparkcosmos.core.client;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.Serializable;
import java.util.Map;

/** Cosmos SQL text and its parameters, whose names include the {@code @}. */
public record Query(String text, Map<String, JsonNode> parameters) implements Serializable {
  public static Query of(String text) {
    return new Query(text, Map.of());
  }
}
