package io.sparkcosmos.writer.simulation;

import io.sparkcosmos.core.client.PhysicalRange;
import io.sparkcosmos.core.client.RangeMap;
import io.sparkcosmos.core.key.FeedRange;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;

/** The physical partitions, which split. */
final class Partitions {
  private final World world;
  private RangeMap current = new RangeMap(List.of(new PhysicalRange("0", FeedRange.ALL)));
  private int ids;

  Partitions(World world) {
    this.world = world;
    for (int splits = world.between(0, 2); splits > 0; splits--) {
      split();
    }
  }

  RangeMap current() {
    return current;
  }

  boolean has(PhysicalRange partition) {
    return current.ranges().contains(partition);
  }

  void split() {
    // Version 2 hashes start below 0x40.
    String border = HexFormat.of().withUpperCase().toHexDigits((byte) world.between(1, 0x3F));
    PhysicalRange parent = current.holding(border);
    if (!parent.range().min().equals(border)) {
      List<PhysicalRange> ranges = new ArrayList<>(current.ranges());
      ranges.remove(parent);
      ranges.add(child(parent.range().min(), border));
      ranges.add(child(border, parent.range().max()));
      current = new RangeMap(ranges);
    }
  }

  private PhysicalRange child(String min, String max) {
    return new PhysicalRange(Integer.toString(++ids), new FeedRange(min, max));
  }
}
