package io.sparkcosmos.it;

import java.util.List;
import java.util.SplittableRandom;

/** Seeded choices. */
public final class Dice {
  private final SplittableRandom random;

  public Dice(long seed) {
    random = new SplittableRandom(seed);
  }

  public int below(int bound) {
    return random.nextInt(bound);
  }

  public int between(int least, int most) {
    return least + below(most - least + 1);
  }

  public boolean oneIn(int chances) {
    return below(chances) == 0;
  }

  public boolean percent(int chance) {
    return below(100) < chance;
  }

  public <T> T pick(List<T> choices) {
    return choices.get(below(choices.size()));
  }

  public String pick(String... choices) {
    return pick(List.of(choices));
  }
}
