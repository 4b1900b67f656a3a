package io.sparkcosmos.catalog.codec;

import com.fasterxml.jackson.databind.JsonNode;
import io.sparkcosmos.catalog.target.Target;
import java.util.List;
import java.util.stream.Stream;
import org.apache.spark.sql.types.ArrayType;
import org.apache.spark.sql.types.MapType;
import org.apache.spark.sql.types.StructType;

/** The date columns of a schema that are written as ISO text only because nobody chose a form. */
public final class DefaultedDates {
  /**
   * One such column.
   *
   * @param properties the JSON names that lead to it, with {@code []} for each array or map
   * @param advice how to choose a numeric form for it
   */
  public record Column(String name, List<String> properties, String advice) {
    /** Whether the document holds a number where this column would put text. */
    public boolean isNumberIn(JsonNode document) {
      return isNumberIn(document, 0);
    }

    private boolean isNumberIn(JsonNode node, int depth) {
      if (depth == properties.size()) {
        return node.isNumber();
      }
      String name = properties.get(depth);
      for (JsonNode child : name.equals(Place.EACH) ? node : List.of(node.path(name))) {
        if (isNumberIn(child, depth + 1)) {
          return true;
        }
      }
      return false;
    }
  }

  private DefaultedDates() {}

  public static List<Column> of(Target target, StructType schema) {
    return leaves(Place.root(target.container().key(), schema))
        .filter(place -> DateForm.isDate(place.type()))
        .filter(place -> !DateForm.of(target.options(), place).chosen())
        .map(place -> new Column(place.sql(), place.properties(), DateForm.advice(place)))
        .toList();
  }

  private static Stream<Place> leaves(Place place) {
    if (place.type() instanceof StructType) {
      return place.children().stream().flatMap(DefaultedDates::leaves);
    }
    boolean repeats = place.type() instanceof ArrayType || place.type() instanceof MapType;
    return repeats ? leaves(place.each()) : Stream.of(place);
  }
}
