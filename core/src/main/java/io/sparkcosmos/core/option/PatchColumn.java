package io.sparkcosmos.core.option;

import io.sparkcosmos.core.error.ConnectorException;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * What a patch does with one column.
 *
 * @param path the properties that lead to the value, or null for the column's own
 * @param rawJson whether the column's text is JSON, to be stored as what it spells
 */
public record PatchColumn(
    String name, @Nullable List<String> path, Action action, boolean rawJson) {
  /** The service's patch operations, by Microsoft's names. */
  public enum Action {
    NONE,
    ADD,
    SET,
    REPLACE,
    REMOVE,
    INCREMENT
  }

  private static final Pattern ENTRY =
      Pattern.compile(
          "\\s*col\\((?<name>.+?)\\)"
              + "(?:\\s*\\.path\\((?<path>.+?)\\))?"
              + "(?:\\s*\\.op\\((?<op>[^()]*)\\))?"
              + "(?<raw>\\s*\\.rawJson)?\\s*",
          Pattern.CASE_INSENSITIVE);

  /** Names may hold commas, so only one that precedes an entry separates. */
  private static final Pattern SEPARATOR =
      Pattern.compile(",(?=\\s*(?:col\\(|$))", Pattern.CASE_INSENSITIVE);

  /** Reads {@code col(a).path(/b).op(set).rawJson, …}; without actions, every entry sets. */
  static List<PatchColumn> parseAll(String text, boolean withActions) {
    Map<String, PatchColumn> columns = new LinkedHashMap<>();
    for (String entry : SEPARATOR.split(text.replaceFirst("(?s)^\\[(.*)]$", "$1"), -1)) {
      if (!entry.isBlank()) {
        PatchColumn column = parse(entry, withActions);
        if (columns.put(column.name, column) != null) {
          throw new ConnectorException("it names " + column.name + " twice. Keep one entry.");
        }
      }
    }
    return List.copyOf(columns.values());
  }

  private static PatchColumn parse(String entry, boolean withAction) {
    Matcher parts = ENTRY.matcher(entry);
    if (!parts.matches() || withAction != (parts.group("op") != null)) {
      throw new IllegalArgumentException();
    }
    String name = parts.group("name").strip();
    String path = parts.group("path");
    // A misspelt or misplaced part would otherwise pass for the end of a name.
    if (name.contains(").") || (path != null && path.contains(")."))) {
      throw new IllegalArgumentException();
    }
    return new PatchColumn(
        name,
        path == null ? null : segments(path.strip()),
        withAction
            ? OptionType.choice(Action.class).parse("op(…) of " + name, parts.group("op"))
            : Action.SET,
        parts.group("raw") != null);
  }

  private static List<String> segments(String pointer) {
    if (!pointer.startsWith("/") || pointer.endsWith("/") || pointer.contains("//")) {
      throw new ConnectorException(
          "'" + pointer + "' is not a path. Write it as /qty or /address/city.");
    }
    return Arrays.stream(pointer.substring(1).split("/", -1))
        .map(segment -> segment.replace("~1", "/").replace("~0", "~"))
        .toList();
  }
}
