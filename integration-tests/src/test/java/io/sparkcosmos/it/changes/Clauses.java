package io.sparkcosmos.it.changes;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.IntNode;
import com.fasterxml.jackson.databind.node.NullNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.sparkcosmos.it.Dice;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BiPredicate;
import java.util.function.BinaryOperator;
import java.util.function.Predicate;
import java.util.stream.Collectors;

/**
 * Random conditions and assignments over the target {@code t} and the source {@code s}, each as SQL
 * and as a function of a document and a source row. It notes the paths that they use.
 */
final class Clauses {
  /** Without NOT, a condition that is NULL acts as a false one. */
  record Condition(String sql, BiPredicate<JsonNode, JsonNode> holds) {
    static final Condition TRUE = new Condition("true", (t, s) -> true);
  }

  record Action(String sql, BinaryOperator<JsonNode> result) {}

  private record Term(String sql, BinaryOperator<JsonNode> value) {}

  private static final List<String> FIELDS = List.of("addr.city", "addr.zip");

  private final Dice dice;
  private final boolean omitsNulls;
  private final Set<String> uses = new HashSet<>();

  Clauses(Dice dice, boolean omitsNulls) {
    this.dice = dice;
    this.omitsNulls = omitsNulls;
  }

  Set<String> uses() {
    return uses;
  }

  Condition condition() {
    Condition first = comparison();
    if (!dice.oneIn(3)) {
      return first;
    }
    Condition second = comparison();
    return dice.oneIn(3)
        ? new Condition(first.sql + " AND " + second.sql, first.holds.and(second.holds))
        : new Condition("(" + first.sql + " OR " + second.sql + ")", first.holds.or(second.holds));
  }

  Condition newerSource() {
    uses.add("n");
    return new Condition(
        "s.n > t.n", (t, s) -> s.get("n").isInt() && t.path("n").isInt() && number(s) > number(t));
  }

  Condition largeSource() {
    return new Condition("s.n > 1", (t, s) -> number(s) > 1);
  }

  Condition subquery(String table, Collection<ObjectNode> documents, List<ObjectNode> source) {
    return switch (dice.below(3)) {
      case 0 ->
          new Condition(
              "t.id IN (SELECT id FROM s WHERE s.n > 1)",
              (t, s) ->
                  source.stream()
                      .anyMatch(row -> number(row) > 1 && row.get("id").equals(t.get("id"))));
      case 1 ->
          new Condition(
              "NOT EXISTS (SELECT 1 FROM s WHERE s.id = t.id AND s.pk = t.pk)",
              (t, s) ->
                  !t.path("pk").isTextual()
                      || source.stream().noneMatch(row -> Name.of(row).equals(Name.of(t))));
      default -> {
        uses.add("n");
        int most = documents.stream().mapToInt(Clauses::number).max().orElseThrow();
        yield new Condition(
            "t.n >= (SELECT max(n) - 1 FROM " + table + ")",
            (t, s) -> t.path("n").isInt() && number(t) >= most - 1);
      }
    };
  }

  Action update(boolean hasSource) {
    Map<String, Term> terms = new LinkedHashMap<>();
    List<String> paths = new ArrayList<>(List.of("n", "n", "note", "seen"));
    paths.addAll(dice.oneIn(3) ? List.of("addr", "addr") : FIELDS);
    for (int count = 1 + dice.below(3); terms.size() < count; ) {
      terms.computeIfAbsent(dice.pick(paths), path -> term(path, hasSource));
    }
    return assign(
        terms.entrySet().stream()
            .map(entry -> "t." + entry.getKey() + " = " + entry.getValue().sql)
            .collect(Collectors.joining(", ")),
        terms);
  }

  Action updateAll() {
    Map<String, Term> terms = new LinkedHashMap<>();
    Data.VALUE_COLUMNS.forEach(column -> terms.put(column, fromSource(column)));
    return assign("*", terms);
  }

  Action insertAll() {
    return new Action("INSERT *", (t, s) -> inserted(s, Data.VALUE_COLUMNS));
  }

  Action insertSome() {
    return new Action(
        "INSERT (id, pk, n) VALUES (s.id, s.pk, s.n)", (t, s) -> inserted(s, List.of("n")));
  }

  private JsonNode inserted(JsonNode row, List<String> given) {
    ObjectNode document = Name.of(row).document();
    for (String column : Data.VALUE_COLUMNS) {
      document.set(
          column, given.contains(column) ? row.get(column).deepCopy() : NullNode.getInstance());
    }
    if (omitsNulls) {
      Data.VALUE_COLUMNS.forEach(
          column -> store(document, column, document.get(column).deepCopy()));
    }
    return document;
  }

  private Action assign(String sql, Map<String, Term> terms) {
    uses.addAll(terms.keySet());
    return new Action(
        "SET " + sql,
        (t, s) -> {
          ObjectNode document = t.deepCopy();
          if (terms.keySet().containsAll(FIELDS)) {
            Json.child(document, "addr"); // To Spark, that is assigning the struct.
          }
          terms.forEach((path, term) -> store(document, path, term.value.apply(t, s)));
          return document;
        });
  }

  /** NULL adds no property, and an instant that is already there keeps its spelling. */
  private void store(ObjectNode document, String path, JsonNode value) {
    JsonNode old = document.at("/" + path.replace('.', '/'));
    if (old.isMissingNode() ? value.isNull() : Data.isSpellingOf(old, value)) {
      return;
    }
    if (value.isObject()) {
      ObjectNode struct = Json.child(document, path);
      value.fieldNames().forEachRemaining(field -> store(struct, field, value.get(field)));
    } else if (value.isNull() && omitsNulls) {
      Json.parent(document, path).remove(Json.leaf(path));
    } else {
      Json.parent(document, path).set(Json.leaf(path), value);
    }
  }

  private Term term(String path, boolean hasSource) {
    if ((path.equals("n") || path.equals("addr.zip")) && !dice.oneIn(3)) {
      return new Term(
          "t." + path + " + 1",
          (t, s) ->
              Json.value(t, path).isNull()
                  ? NullNode.getInstance()
                  : IntNode.valueOf(Json.value(t, path).asInt() + 1));
    }
    if (path.equals("note") && dice.oneIn(3)) {
      uses.add("addr.city");
      return new Term("t.addr.city", (t, s) -> Json.value(t, "addr.city"));
    }
    if (hasSource && dice.oneIn(2)) {
      return fromSource(path);
    }
    JsonNode constant = Data.value(dice, path);
    return new Term(Data.literal(path, constant), (t, s) -> constant);
  }

  private static Term fromSource(String path) {
    return new Term("s." + path, (t, s) -> Json.value(s, path));
  }

  private Condition comparison() {
    int limit = dice.below(4);
    String key = dice.pick(Data.KEYS);
    return switch (dice.below(7)) {
      case 0, 1 -> on("n", ">= " + limit, value -> value.isInt() && value.asInt() >= limit);
      case 2 -> on("addr.zip", "<> " + limit, value -> value.isInt() && value.asInt() != limit);
      case 3 -> on("pk", "= " + Data.quote(key), value -> value.asText().equals(key));
      case 4 -> on(dice.pick(List.of("pk", "note", "addr.city")), "IS NULL", JsonNode::isNull);
      case 5 ->
          on("seen", "< TIMESTAMP'2026-02-01'", value -> value.asText().startsWith("2026-01"));
      default ->
          on("note", "<> 'oslo'", value -> !value.isNull() && !value.asText().equals("oslo"));
    };
  }

  private Condition on(String path, String test, Predicate<JsonNode> holds) {
    uses.add(path);
    return new Condition("t." + path + " " + test, (t, s) -> holds.test(Json.value(t, path)));
  }

  private static int number(JsonNode row) {
    return row.path("n").asInt();
  }
}
