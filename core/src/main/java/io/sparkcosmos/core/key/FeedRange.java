package io.sparkcosmos.core.key;

import io.sparkcosmos.core.error.ConnectorException;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A part of the hash space: upper-case hex bounds compared as text, min inclusive, max not. */
public record FeedRange(String min, String max) implements Serializable, Comparable<FeedRange> {
  public static final FeedRange ALL = new FeedRange("", "FF");

  private static final Pattern TEXT =
      Pattern.compile("\\s*((?:[0-9A-F]{2})*+)\\s*-\\s*((?:[0-9A-F]{2})++)\\s*");
  private static final Comparator<FeedRange> ORDER =
      Comparator.comparing(FeedRange::min).thenComparing(FeedRange::max);

  /** Parses {@code <min>-<max>}. */
  public static FeedRange parse(String text) {
    Matcher matcher = TEXT.matcher(text.toUpperCase(Locale.ROOT));
    if (!matcher.matches() || matcher.group(1).compareTo(matcher.group(2)) >= 0) {
      throw new ConnectorException(
          "'"
              + text
              + "' is not a feed range. Write <min>-<max> in hexadecimal bytes with min"
              + " below max, as feed_range() does; the whole container is -FF.");
    }
    return new FeedRange(matcher.group(1), matcher.group(2));
  }

  /** From an effective key up to the same bytes plus one. */
  static FeedRange ofEffectiveKey(String effectiveKey) {
    char[] next = effectiveKey.toCharArray();
    int last = next.length - 1;
    while (next[last] == 'F') {
      next[last--] = '0';
    }
    next[last] = next[last] == '9' ? 'A' : (char) (next[last] + 1);
    return new FeedRange(effectiveKey, new String(next));
  }

  /** The same points as sorted ranges that neither overlap nor touch. */
  public static List<FeedRange> union(Collection<FeedRange> ranges) {
    List<FeedRange> merged = new ArrayList<>();
    for (FeedRange range : ranges.stream().sorted().toList()) {
      int last = merged.size() - 1;
      if (last < 0 || merged.get(last).max.compareTo(range.min) < 0) {
        merged.add(range);
      } else if (merged.get(last).max.compareTo(range.max) < 0) {
        merged.set(last, new FeedRange(merged.get(last).min, range.max));
      }
    }
    return merged;
  }

  public boolean contains(String effectiveKey) {
    return min.compareTo(effectiveKey) <= 0 && effectiveKey.compareTo(max) < 0;
  }

  /** What both ranges hold, if anything. */
  public Optional<FeedRange> intersect(FeedRange other) {
    String from = min.compareTo(other.min) >= 0 ? min : other.min;
    String to = max.compareTo(other.max) <= 0 ? max : other.max;
    return from.compareTo(to) < 0 ? Optional.of(new FeedRange(from, to)) : Optional.empty();
  }

  /** The part of this range that lies above an overlapping one, if any. */
  public Optional<FeedRange> above(FeedRange other) {
    return intersect(new FeedRange(other.max, max));
  }

  @Override
  public int compareTo(FeedRange other) {
    return ORDER.compare(this, other);
  }

  @Override
  public String toString() {
    return min + "-" + max;
  }
}
