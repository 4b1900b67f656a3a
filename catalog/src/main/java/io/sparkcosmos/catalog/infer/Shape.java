package io.sparkcosmos.catalog.infer;

import com.fasterxml.jackson.databind.JsonNode;
import io.sparkcosmos.catalog.codec.Numbers;
import java.util.Collection;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** What was seen at one path. It only counts and unites, so the order of documents cannot show. */
final class Shape {
  /** Anything deeper is JSON text. */
  static final int MAX_DEPTH = 16;

  /** The kinds of value that call for different types. */
  enum Kind {
    BOOLEAN,
    INTEGER,
    /** Fits BIGINT, but not DOUBLE. */
    WIDE_INTEGER,
    FRACTION,
    /** Text such as NaN, which fits DOUBLE. */
    NON_FINITE,
    TEXT,
    ARRAY,
    OBJECT
  }

  private final Set<Kind> kinds = EnumSet.noneOf(Kind.class);
  private final Map<String, Shape> fields = new HashMap<>();
  private @Nullable Shape elements;
  private long values;

  static Shape union(Collection<Shape> shapes) {
    Shape union = new Shape();
    shapes.forEach(union::merge);
    return union;
  }

  void add(JsonNode document) {
    add(document, 0);
  }

  private void add(JsonNode node, int depth) {
    if (node.isNull()) {
      return;
    }
    values++;
    Kind kind = depth > MAX_DEPTH && node.isContainerNode() ? Kind.TEXT : kindOf(node);
    kinds.add(kind);
    if (kind == Kind.ARRAY) {
      node.forEach(element -> elements().add(element, depth + 1));
    } else if (kind == Kind.OBJECT) {
      node.properties().forEach(entry -> field(entry.getKey()).add(entry.getValue(), depth + 1));
    }
  }

  private static Kind kindOf(JsonNode node) {
    if (node.isContainerNode()) {
      return node.isArray() ? Kind.ARRAY : Kind.OBJECT;
    } else if (node.isBoolean()) {
      return Kind.BOOLEAN;
    } else if (node.isInt() || node.isLong()) {
      return Numbers.fitsDouble(node) ? Kind.INTEGER : Kind.WIDE_INTEGER;
    } else if (Numbers.fitsDouble(node)) {
      return node.isNumber() ? Kind.FRACTION : Kind.NON_FINITE;
    }
    return Kind.TEXT;
  }

  private void merge(Shape other) {
    values += other.values;
    kinds.addAll(other.kinds);
    other.fields.forEach((name, shape) -> field(name).merge(shape));
    if (other.elements != null) {
      elements().merge(other.elements);
    }
  }

  /** The shape of a property, which from now on counts as seen. */
  Shape field(String name) {
    return fields.computeIfAbsent(name, unused -> new Shape());
  }

  Map<String, Shape> fields() {
    return fields;
  }

  Shape elements() {
    if (elements == null) {
      elements = new Shape();
    }
    return elements;
  }

  /** How many values other than null were seen. */
  long values() {
    return values;
  }

  /** Whether no other kinds were seen. True where nothing was. */
  boolean isOnly(Kind... allowed) {
    return List.of(allowed).containsAll(kinds);
  }
}
