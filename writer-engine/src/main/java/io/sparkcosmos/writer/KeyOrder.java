package io.sparkcosmos.writer;

import io.sparkcosmos.core.key.KeyValue;
import io.sparkcosmos.core.key.PartitionKey;
import java.util.Comparator;

/** The order in which a transactional write expects its keys, unless its plan names another. */
public enum KeyOrder implements Comparator<PartitionKey> {
  /**
   * Level by level, as Spark sorts columns: absent, null, false, true, numbers, and then text in
   * the order of its UTF-8 bytes.
   */
  BY_VALUE;

  @Override
  public int compare(PartitionKey left, PartitionKey right) {
    int order = 0;
    for (int i = 0; order == 0 && i < left.levels().size(); i++) {
      order = compareLevels(left.levels().get(i), right.levels().get(i));
    }
    return order;
  }

  /** Code points sort as UTF-8 does, which {@link String#compareTo} does not. */
  static int compareText(String left, String right) {
    int shared = Math.min(left.length(), right.length());
    for (int i = 0; i < shared; i++) {
      if (left.charAt(i) != right.charAt(i)) {
        return Integer.compare(left.codePointAt(i), right.codePointAt(i));
      }
    }
    return Integer.compare(left.length(), right.length());
  }

  private static int compareLevels(KeyValue left, KeyValue right) {
    if (left instanceof KeyValue.Text a && right instanceof KeyValue.Text b) {
      return compareText(a.value(), b.value());
    }
    if (left instanceof KeyValue.Numeric a && right instanceof KeyValue.Numeric b) {
      return Double.compare(a.value(), b.value());
    }
    if (left instanceof KeyValue.Constant a && right instanceof KeyValue.Constant b) {
      return a.compareTo(b);
    }
    return Integer.compare(rank(left), rank(right));
  }

  private static int rank(KeyValue value) {
    return value instanceof KeyValue.Constant ? 0 : value instanceof KeyValue.Numeric ? 1 : 2;
  }
}
