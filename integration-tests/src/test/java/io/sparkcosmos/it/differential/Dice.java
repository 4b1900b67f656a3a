package io.sparkcosmos.it.differential;

import java.util.List;
import java.util.SplittableRandom;

/** Every random choice of one data set and its queries. */
final class Dice {
  private final SplittableRandom random;

  Dice(long seed) {
    random = new SplittableRandom(seed);
  }

  int below(int bound) {
    return random.nextInt(bound);
  }

  int between(int least, int most) {
    return least + below(most - least + 1);
  }

  boolean percent(int chance) {
    return below(100) < chance;
  }

  <T> T pick(List<T> choices) {
    return choices.get(below(choices.size()));
  }

  String pick(String... choices) {
    return pick(List.of(choices));
  }
}
