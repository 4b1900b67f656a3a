package io.sparkcosmos.core.budget;

import io.sparkcosmos.core.client.Operation;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** The price of each kind of request, starting from guesses on the high side. */
final class Prices {
  private static final double OPERATION_GUESS = 10;
  private static final double PAGE_GUESS = 50;
  private static final double BYTES_PER_WEIGHT = 1024;

  private final Map<Operation.Kind, Price> operations = new ConcurrentHashMap<>();
  private final Map<Integer, Price> pages = new ConcurrentHashMap<>();

  Price operation(Operation.Kind kind) {
    return operations.computeIfAbsent(kind, unused -> new Price(OPERATION_GUESS));
  }

  /** A sample's small pages say little about a scan's large ones. */
  Price page(int size) {
    return pages.computeIfAbsent(Integer.highestOneBit(size), unused -> new Price(PAGE_GUESS));
  }

  static double weight(Operation operation) {
    byte[] body = operation.body();
    return 1 + (body == null ? 0 : body.length / BYTES_PER_WEIGHT);
  }
}
