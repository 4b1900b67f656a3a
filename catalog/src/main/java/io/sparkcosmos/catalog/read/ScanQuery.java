package io.sparkcosmos.catalog.read;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.JsonNode;
import io.sparkcosmos.catalog.filter.SqlText;
import io.sparkcosmos.core.client.Query;
import java.io.Serializable;
import java.util.Collection;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** A scan's Cosmos SQL: what it selects, and the condition pushed down from Spark's filters. */
public final class ScanQuery implements Serializable {
  /** What a caller's condition and parameters may add, within the limit of 512 KB a query. */
  public static final int MAX_CONDITION_BYTES = 200_000;

  private static final int MAX_PROJECTION_BYTES = 200_000;
  private static final long serialVersionUID = 1;

  private final @Nullable Set<String> properties;
  private final String select;

  /** Selects {@code properties}, or whole documents if there is no such set. */
  ScanQuery(Optional<Set<String>> properties) {
    this.properties = properties.orElse(null);
    String projection =
        properties
            .map(ScanQuery::projection)
            .filter(text -> SqlText.bytes(text) <= MAX_PROJECTION_BYTES)
            .orElse("*");
    this.select = "SELECT " + projection + " FROM c";
  }

  /** The same query, with these top-level properties whole in its results. */
  public ScanQuery alsoSelecting(Collection<String> more) {
    if (properties == null) {
      return this;
    }
    Set<String> all = new LinkedHashSet<>(properties);
    all.addAll(more);
    return new ScanQuery(Optional.of(all));
  }

  public Query ofAllKeys() {
    return Query.of(select);
  }

  /** The query with one more condition, whose parameters must not start with {@code @f}. */
  public Query where(String condition, Map<String, JsonNode> parameters) {
    return new Query(select + " WHERE " + condition, parameters);
  }

  private static String projection(Set<String> properties) {
    return properties.stream()
        .map(name -> SqlText.quoted(name) + ": " + SqlText.property(List.of(name)))
        .collect(joining(", ", "VALUE {", "}"));
  }
}
