package io.sparkcosmos.core.option;

import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The form in which one date or timestamp column is stored. Its path skips arrays and maps. */
public record DateColumn(List<String> path, Form form) {
  /** ISO 8601 text, or a count since 1970. */
  public enum Form {
    ISO,
    EPOCH_DAYS,
    EPOCH_SECONDS,
    EPOCH_MILLISECONDS,
    EPOCH_MICROSECONDS
  }

  private static final Pattern SEGMENT =
      Pattern.compile("\\s*(?:`((?:[^`]|``)*)`|([^`.=]+?))\\s*([.=])");

  /** Parses {@code audit.seen=EpochSeconds}; a name may be in backticks. */
  static DateColumn parse(String text) {
    List<String> path = new ArrayList<>();
    Matcher matcher = SEGMENT.matcher(text);
    for (int at = 0; matcher.region(at, text.length()).lookingAt(); at = matcher.end()) {
      path.add(matcher.group(1) != null ? matcher.group(1).replace("``", "`") : matcher.group(2));
      if (matcher.group(3).equals("=")) {
        String form = text.substring(matcher.end()).strip();
        return new DateColumn(
            List.copyOf(path), OptionType.choice(Form.class).parser().apply(form));
      }
    }
    throw new IllegalArgumentException();
  }
}
