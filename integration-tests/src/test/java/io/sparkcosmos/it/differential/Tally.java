package io.sparkcosmos.it.differential;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** What a run has seen. */
final class Tally {
  private final Map<String, Integer> counts = new TreeMap<>();
  private final List<String> differences = new ArrayList<>();

  void count(String event) {
    counts.merge(event, 1, Integer::sum);
  }

  int of(String event) {
    return counts.getOrDefault(event, 0);
  }

  /** Prints at once, as a long run should not keep its findings until the end. */
  void differs(String report) {
    System.out.println(report);
    differences.add(report);
  }

  List<String> differences() {
    return differences;
  }

  @Override
  public String toString() {
    return differences.size() + " differences, " + counts;
  }
}
