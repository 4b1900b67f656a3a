package io.sparkcosmos.thrift;

import java.util.BitSet;
import java.util.List;
import java.util.function.Function;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** A JDBC search pattern: % is any text, _ any character, and a backslash escapes. */
final class NamePattern {
  private static final int ANY_TEXT = -1;
  private static final int ANY_CHARACTER = -2;

  private final int[] parts;

  private NamePattern(IntStream parts) {
    this.parts = parts.toArray();
  }

  /** Null and the empty pattern, which Hive's driver sends in its place, match everything. */
  static NamePattern of(@Nullable String pattern) {
    String text = pattern == null || pattern.isEmpty() ? "%" : pattern;
    IntStream.Builder parts = IntStream.builder();
    for (var rest = text.codePoints().iterator(); rest.hasNext(); ) {
      int next = rest.nextInt();
      parts.add(
          switch (next) {
            case '%' -> ANY_TEXT;
            case '_' -> ANY_CHARACTER;
            case '\\' -> rest.hasNext() ? rest.nextInt() : next;
            default -> next;
          });
    }
    return new NamePattern(parts.build());
  }

  static NamePattern literal(@Nullable String name) {
    return name == null || name.isEmpty() ? of(null) : new NamePattern(name.codePoints());
  }

  /**
   * Letter case is ignored, as in SQL. But Orders and orders can both exist, so a pattern without %
   * prefers what it matches in its own case.
   */
  <T> List<T> select(List<T> candidates, Function<T, String> nameOf) {
    List<T> loose =
        candidates.stream()
            .filter(item -> matches(nameOf.apply(item), Character::toLowerCase))
            .toList();
    List<T> exact = loose.stream().filter(item -> matches(nameOf.apply(item), c -> c)).toList();
    return exact.isEmpty() || IntStream.of(parts).anyMatch(part -> part == ANY_TEXT)
        ? loose
        : exact;
  }

  /** Not a regular expression, which would take exponential time over many % signs. */
  private boolean matches(String name, IntUnaryOperator fold) {
    int[] letters = name.codePoints().map(fold).toArray();
    // Bit i: the parts so far can match the first i letters.
    BitSet reached = new BitSet();
    reached.set(0);
    for (int part : parts) {
      BitSet next = new BitSet();
      if (part != ANY_TEXT) {
        reached.stream()
            .filter(i -> i < letters.length)
            .filter(i -> part == ANY_CHARACTER || letters[i] == fold.applyAsInt(part))
            .forEach(i -> next.set(i + 1));
      } else if (!reached.isEmpty()) {
        next.set(reached.nextSetBit(0), letters.length + 1);
      }
      reached = next;
    }
    return reached.get(letters.length);
  }
}
