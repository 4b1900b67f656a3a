package io.sparkcosmos.catalog.read;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.TextNode;
import io.sparkcosmos.core.client.Query;
import io.sparkcosmos.core.key.KeyDefinition;
import io.sparkcosmos.core.key.KeyValue;
import io.sparkcosmos.core.key.PartitionKey;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** Writes a scan's Cosmos SQL. Names go in as JSON strings and values as parameters. */
final class ScanQuery {
  /** For each of projection and condition, so that together they stay below the 512 KB limit. */
  static final int MAX_CLAUSE_BYTES = 200_000;

  /** What one level of one key adds at most, besides its path and its value. */
  private static final int TERM_OVERHEAD_BYTES = 64;

  private final List<String> keyProperties;
  private final Query unfiltered;

  /** Selects {@code properties}, or whole documents if there is no such set. */
  ScanQuery(KeyDefinition key, Optional<Set<String>> properties) {
    this.keyProperties = key.paths().stream().map(path -> property(path.segments())).toList();
    String projection =
        properties
            .map(ScanQuery::projection)
            .filter(text -> bytes(text) <= MAX_CLAUSE_BYTES)
            .orElse("*");
    this.unfiltered = Query.of("SELECT " + projection + " FROM c");
  }

  Query ofAllKeys() {
    return unfiltered;
  }

  /** Asks for the documents with these keys or key prefixes. */
  Query of(List<PartitionKey> keys) {
    Map<String, JsonNode> parameters = new LinkedHashMap<>();
    String condition = condition(keys, 0, parameters);
    return new Query(unfiltered.text() + " WHERE " + condition, parameters);
  }

  /** No less than what the key adds to a request. */
  int bytesFor(PartitionKey key) {
    int total = bytes(key.toString());
    for (String property : keyProperties.subList(0, key.levels().size())) {
      total += 3 * bytes(property) + TERM_OVERHEAD_BYTES;
    }
    return total;
  }

  /** Whether the key's condition is true of no document outside the key's own range. */
  static boolean matchesOnlyItself(PartitionKey key) {
    return key.levels().stream()
        .noneMatch(
            value ->
                isBlank(value)
                    || (value instanceof KeyValue.Numeric number && number.value() == 0));
  }

  private String condition(List<PartitionKey> keys, int level, Map<String, JsonNode> parameters) {
    Map<KeyValue, List<PartitionKey>> byValue = new LinkedHashMap<>();
    keys.forEach(
        key ->
            byValue.computeIfAbsent(key.levels().get(level), value -> new ArrayList<>()).add(key));
    String property = keyProperties.get(level);
    List<String> terms = new ArrayList<>();
    List<String> listed = new ArrayList<>();
    byValue.forEach(
        (value, sharing) -> {
          if (sharing.stream().allMatch(key -> key.levels().size() > level + 1)) {
            String first = is(property, value, parameters);
            terms.add("(" + first + " AND (" + condition(sharing, level + 1, parameters) + "))");
          } else if (isBlank(value)) {
            terms.add(is(property, value, parameters));
          } else {
            listed.add(parameter(value, parameters));
          }
        });
    if (!listed.isEmpty()) {
      terms.add(property + " IN (" + String.join(", ", listed) + ")");
    }
    return String.join(" OR ", terms);
  }

  private static String is(String property, KeyValue value, Map<String, JsonNode> parameters) {
    return isBlank(value)
        ? String.format("(NOT (IS_STRING(%1$s) OR IS_NUMBER(%1$s) OR IS_BOOL(%1$s)))", property)
        : property + " = " + parameter(value, parameters);
  }

  /** One condition serves both: clients differ on where a missing hierarchical level is filed. */
  private static boolean isBlank(KeyValue value) {
    return value == KeyValue.Constant.NULL || value == KeyValue.Constant.ABSENT;
  }

  private static String parameter(KeyValue value, Map<String, JsonNode> parameters) {
    String name = "@k" + parameters.size();
    parameters.put(name, value.toJson());
    return name;
  }

  private static String projection(Set<String> properties) {
    return properties.stream()
        .map(name -> quoted(name) + ": " + property(List.of(name)))
        .collect(joining(", ", "VALUE {", "}"));
  }

  private static String property(List<String> segments) {
    return segments.stream().map(name -> "[" + quoted(name) + "]").collect(joining("", "c", ""));
  }

  private static String quoted(String name) {
    return TextNode.valueOf(name).toString();
  }

  private static int bytes(String text) {
    return text.getBytes(UTF_8).length;
  }
}
