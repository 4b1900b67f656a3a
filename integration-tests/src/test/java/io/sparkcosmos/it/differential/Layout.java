package io.sparkcosmos.it.differential;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toList;

import io.sparkcosmos.it.Dice;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** A random table: its partition key and its other columns. */
record Layout(List<Leaf> keys, int hashVersion, List<Leaf> values) {
  private static final List<String> ODD_NAMES =
      List.of("a.b", "a b", "a`b", "a\"]b", "a'b", "a\\b", "select", "@p0", "é😀", "0", "c", "$1");
  private static final List<Kind> KEY_KINDS =
      weighted(List.of(Kind.STRING, Kind.STRING, Kind.INT, Kind.BIGINT), 3, false);
  private static final List<Kind> VALUE_KINDS =
      weighted(List.of(Kind.STRING, Kind.STRING, Kind.TIMESTAMP, Kind.INT), 2, true);

  static Layout random(Dice dice) {
    List<String> keyPaths =
        List.of(
            dice.pick("pk", "pk", "pk", "o/pk", "id", "pk,k2", "pk,o/k2,k3", "pk,id")
                .split(",", -1));
    List<Leaf> keys =
        keyPaths.stream()
            .map(path -> path.equals("id") ? Leaf.ID : leaf(dice, path, dice.pick(KEY_KINDS)))
            .toList();
    List<Leaf> values = new ArrayList<>();
    for (String path : List.of("u", "v", "w", "o/x", "o/p/y")) {
      values.add(leaf(dice, path, dice.pick(VALUE_KINDS)));
    }
    values.add(new Leaf(List.of(dice.pick(ODD_NAMES)), dice.pick(VALUE_KINDS), "Iso"));
    values.add(new Leaf(List.of("o", dice.pick(ODD_NAMES)), dice.pick(VALUE_KINDS), "Iso"));
    return new Layout(keys, keys.size() == 1 && dice.percent(35) ? 1 : 2, values);
  }

  List<Leaf> leaves() {
    return Stream.of(List.of(Leaf.SEQ, Leaf.ID, Leaf.TS), keys, values)
        .flatMap(List::stream)
        .distinct()
        .toList();
  }

  String keyDefinition() {
    return "{\"paths\":[%s],\"kind\":\"%s\",\"version\":%d}"
        .formatted(
            keys.stream()
                .map(key -> "\"/" + String.join("/", key.path()) + '"')
                .collect(joining(",")),
            keys.size() > 1 ? "MultiHash" : "Hash",
            hashVersion);
  }

  String schema() {
    return fields(leaves(), 0);
  }

  /** The value of {@code serialization.dateTimeColumns}. */
  String dateForms() {
    return leaves().stream()
        .filter(leaf -> !leaf.form().equals("Iso"))
        .map(leaf -> String.join(".", leaf.path()) + "=" + leaf.form())
        .collect(joining(","));
  }

  static Map<String, List<Leaf>> byName(List<Leaf> leaves, int depth) {
    return leaves.stream()
        .collect(groupingBy(leaf -> leaf.path().get(depth), LinkedHashMap::new, toList()));
  }

  private static String fields(List<Leaf> leaves, int depth) {
    List<String> fields = new ArrayList<>();
    byName(leaves, depth)
        .forEach(
            (name, below) -> {
              Leaf first = below.get(0);
              String type =
                  first.path().size() == depth + 1
                      ? first.kind().sql
                      : "STRUCT<" + fields(below, depth + 1) + ">";
              fields.add(Leaf.quoted(name) + " " + type);
            });
    return String.join(", ", fields);
  }

  private static Leaf leaf(Dice dice, String path, Kind kind) {
    String form =
        kind.isTemporal() && dice.percent(40)
            ? dice.pick("EpochDays", "EpochSeconds", "EpochMilliseconds", "EpochMicroseconds")
            : "Iso";
    return new Leaf(List.of(path.split("/", -1)), kind, form);
  }

  private static List<Kind> weighted(List<Kind> common, int times, boolean collections) {
    List<Kind> kinds = new ArrayList<>();
    Stream.of(Kind.values())
        .filter(kind -> collections || !kind.isCollection())
        .forEach(kinds::add);
    for (int i = 0; i < times; i++) {
      kinds.addAll(common);
    }
    return kinds;
  }
}
