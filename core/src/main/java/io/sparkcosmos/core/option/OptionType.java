package io.sparkcosmos.core.option;

import static java.util.stream.Collectors.joining;

import io.sparkcosmos.core.error.ConnectorException;
import java.time.DateTimeException;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.function.Function;

/**
 * How an option's text is read.
 *
 * @param expected what the text must be, to complete "must be …"
 * @param parser throws IllegalArgumentException, or a ConnectorException with a reason of its own
 */
public record OptionType<T>(String expected, boolean secret, Function<String, T> parser) {
  public static final OptionType<String> TEXT = of("text", text -> text);
  public static final OptionType<String> SECRET = new OptionType<>("a secret", true, text -> text);
  public static final OptionType<Boolean> BOOLEAN = of("true or false", OptionType::parseBoolean);
  public static final OptionType<Integer> POSITIVE = integer(1, Integer.MAX_VALUE);

  public static <T> OptionType<T> of(String expected, Function<String, T> parser) {
    return new OptionType<>(expected, false, parser);
  }

  public static OptionType<Integer> integer(int min, int max) {
    return of(
        max == Integer.MAX_VALUE
            ? "a whole number, at least " + min
            : "a whole number from " + min + " to " + max,
        text -> {
          int value = Integer.parseInt(text);
          if (value < min || value > max) {
            throw new IllegalArgumentException();
          }
          return value;
        });
  }

  /** One of an enum's constants, in any letter case: ITEM_APPEND is written ItemAppend. */
  public static <E extends Enum<E>> OptionType<E> choice(Class<E> type) {
    List<E> constants = List.of(type.getEnumConstants());
    return of(
        "one of " + constants.stream().map(OptionType::spelling).collect(joining(", ")),
        text ->
            constants.stream()
                .filter(constant -> spelling(constant).equalsIgnoreCase(text.replace("_", "")))
                .findFirst()
                .orElseThrow(IllegalArgumentException::new));
  }

  /** Comma-separated values, in optional brackets. */
  public static <T> OptionType<List<T>> list(String expected, Function<String, T> parser) {
    return of(
        expected + ", separated by commas",
        text ->
            Arrays.stream(text.replaceAll("^\\[|]$", "").split(",", -1))
                .map(String::strip)
                .filter(item -> !item.isEmpty())
                .map(parser)
                .toList());
  }

  /** How users write an enum constant. */
  public static String spelling(Enum<?> constant) {
    return org.apache.commons.text.CaseUtils.toCamelCase(constant.name(), true, '_');
  }

  /** Reads the text given for the option or property called {@code name}. */
  public T parse(String name, String text) {
    try {
      return parser.apply(text.strip());
    } catch (IllegalArgumentException | DateTimeException e) {
      String given = secret ? "" : ", but is '" + text + "'";
      throw new ConnectorException(name + " must be " + expected + given + ".");
    } catch (ConnectorException e) {
      throw new ConnectorException(name + " is wrong: " + e.getMessage());
    }
  }

  private static boolean parseBoolean(String text) {
    return switch (text.toLowerCase(Locale.ROOT)) {
      case "true" -> true;
      case "false" -> false;
      default -> throw new IllegalArgumentException();
    };
  }
}
