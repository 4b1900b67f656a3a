package io.sparkcosmos.catalog.read;

import io.sparkcosmos.catalog.codec.KeySpellings;
import io.sparkcosmos.catalog.codec.PropertyNames;
import io.sparkcosmos.catalog.target.Target;
import io.sparkcosmos.core.key.KeyDefinition;
import io.sparkcosmos.core.key.KeyPath;
import io.sparkcosmos.core.key.KeyValue;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.apache.spark.sql.connector.expressions.Expression;
import org.apache.spark.sql.connector.expressions.Expressions;
import org.apache.spark.sql.connector.expressions.Literal;
import org.apache.spark.sql.connector.expressions.NamedReference;
import org.apache.spark.sql.connector.expressions.filter.And;
import org.apache.spark.sql.connector.expressions.filter.Not;
import org.apache.spark.sql.connector.expressions.filter.Or;
import org.apache.spark.sql.connector.expressions.filter.Predicate;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.unsafe.types.UTF8String;
import org.jspecify.annotations.Nullable;

/** Finds the keys that a document must have for a predicate to be true of its row. */
final class KeyPredicates {
  /** Far longer than any key that the service stores, and far shorter than a request may be. */
  private static final int MAX_TEXT_BYTES = 8192;

  private final Target target;
  private final StructType tableSchema;
  private final KeyDefinition key;

  KeyPredicates(Target target, StructType tableSchema) {
    this.target = target;
    this.tableSchema = tableSchema;
    this.key = target.container().key();
  }

  KeyChoices translate(Predicate predicate) {
    if (predicate instanceof And and) {
      return translate(and.left()).and(translate(and.right()));
    }
    if (predicate instanceof Or or) {
      return translate(or.left()).or(translate(or.right()));
    }
    if (predicate instanceof Not not) {
      return negated(not.child());
    }
    List<Expression> operands = List.of(predicate.children());
    return switch (predicate.name()) {
      case "IN" -> in(operands.get(0), operands.subList(1, operands.size()));
      case "=", "<=>" -> equal(operands.get(0), operands.get(1));
      case "IS_NULL" -> isNull(operands.get(0));
      default -> KeyChoices.ANY;
    };
  }

  /** Spark rewrites {@code flag = false} as {@code NOT flag = true}. */
  private KeyChoices negated(Predicate predicate) {
    return predicate.name().equals("=")
            && predicate.children()[1] instanceof Literal<?> literal
            && literal.value() instanceof Boolean flag
        ? equal(predicate.children()[0], Expressions.literal(!flag))
        : KeyChoices.ANY;
  }

  private KeyChoices equal(Expression left, Expression right) {
    return right instanceof NamedReference
        ? oneOf(right, List.of(left))
        : oneOf(left, List.of(right));
  }

  /** Unlike the NULL of {@code <=> NULL}, one in a list matches nothing. */
  private KeyChoices in(Expression operand, List<Expression> list) {
    return oneOf(
        operand,
        list.stream()
            .filter(item -> !(item instanceof Literal<?> literal && literal.value() == null))
            .toList());
  }

  private KeyChoices isNull(Expression operand) {
    return keyColumn(operand)
        .flatMap(
            column ->
                spellings(column, column.type, null)
                    .map(values -> KeyChoices.of(column.level, Set.copyOf(values))))
        .orElse(KeyChoices.ANY);
  }

  private KeyChoices oneOf(Expression operand, List<Expression> candidates) {
    Optional<KeyColumn> column = keyColumn(operand);
    if (column.isEmpty()) {
      return KeyChoices.ANY;
    }
    Set<KeyValue> values = new HashSet<>();
    for (Expression candidate : candidates) {
      // The literal's type is the one that Spark compares in, collation included.
      Optional<List<KeyValue>> spellings =
          candidate instanceof Literal<?> literal
              ? spellings(column.get(), literal.dataType(), literal.value())
              : Optional.empty();
      if (spellings.isEmpty()) {
        return KeyChoices.ANY;
      }
      values.addAll(spellings.get());
    }
    return KeyChoices.of(column.get().level, values);
  }

  private Optional<List<KeyValue>> spellings(
      KeyColumn column, DataType type, @Nullable Object value) {
    return value instanceof UTF8String text && text.numBytes() > MAX_TEXT_BYTES
        ? Optional.empty()
        : KeySpellings.of(target, key.paths().get(column.level).segments(), type, value);
  }

  private Optional<KeyColumn> keyColumn(Expression operand) {
    if (!(operand instanceof NamedReference reference)) {
      return Optional.empty();
    }
    List<String> path = new ArrayList<>();
    DataType type = tableSchema;
    for (String name : reference.fieldNames()) {
      if (!(type instanceof StructType struct) || struct.getFieldIndex(name).isEmpty()) {
        return Optional.empty(); // A metadata column.
      }
      path.add(PropertyNames.of(key, path, struct, name));
      type = struct.apply(name).dataType();
    }
    int level = key.paths().indexOf(new KeyPath(path));
    return level < 0 ? Optional.empty() : Optional.of(new KeyColumn(level, type));
  }

  private record KeyColumn(int level, DataType type) {}
}
