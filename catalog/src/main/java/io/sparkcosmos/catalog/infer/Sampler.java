package io.sparkcosmos.catalog.infer;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.TextNode;
import io.sparkcosmos.core.client.ContainerClient;
import io.sparkcosmos.core.client.Futures;
import io.sparkcosmos.core.client.PhysicalRange;
import io.sparkcosmos.core.client.Query;
import io.sparkcosmos.core.client.QueryCursor;
import io.sparkcosmos.core.client.Ranges;
import io.sparkcosmos.core.key.FeedRange;
import io.sparkcosmos.writer.MarkerPlan;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.BiConsumer;
import java.util.function.Supplier;

/** Draws documents from every physical partition, a few partitions at a time. */
final class Sampler {
  private static final int MAX_CONCURRENCY = 8;
  private static final int MAX_PAGE_SIZE = 1000;
  private static final int MAX_ROUNDS = 3;

  /** What one partition gave, folded as it arrived. */
  private record Draw<T>(T summary, int count) {}

  private final ContainerClient client;
  private final Query query;

  Sampler(ContainerClient client, Query query) {
    this.client = client;
    this.query = query;
  }

  /** {@code selection} is what follows SELECT, with the document named {@code c}. */
  static Query select(String selection) {
    return new Query(
        "SELECT " + selection + " FROM c WHERE NOT STARTSWITH(c.id, @marker)",
        Map.of("@marker", TextNode.valueOf(MarkerPlan.ID_PREFIX)));
  }

  List<FeedRange> ranges() {
    return Ranges.of(client).ranges().stream().map(PhysicalRange::range).toList();
  }

  /** Up to {@code share} documents from each partition, as one summary for each. */
  <T> List<T> drawFromEach(int share, Supplier<T> empty, BiConsumer<T, JsonNode> add) {
    return drawAll(ranges(), share, empty, add).values().stream().map(Draw::summary).toList();
  }

  /** About {@code size} documents. What small partitions cannot give is asked of the others. */
  <T> List<T> draw(int size, Supplier<T> empty, BiConsumer<T, JsonNode> add) {
    Map<FeedRange, Draw<T>> draws = new HashMap<>();
    List<FeedRange> open = ranges();
    long lacking = size;
    int share = 0;
    for (int round = 0; round < MAX_ROUNDS && lacking > 0 && !open.isEmpty(); round++) {
      share += (int) ((lacking + open.size() - 1) / open.size());
      int asked = share;
      Map<FeedRange, Draw<T>> drawn = drawAll(open, asked, empty, add);
      draws.putAll(drawn);
      open =
          open.stream().filter(range -> requireNonNull(drawn.get(range)).count == asked).toList();
      lacking = size - draws.values().stream().mapToLong(Draw::count).sum();
    }
    return draws.values().stream().map(Draw::summary).toList();
  }

  private <T> Map<FeedRange, Draw<T>> drawAll(
      List<FeedRange> ranges, int share, Supplier<T> empty, BiConsumer<T, JsonNode> add) {
    ExecutorService pool = Executors.newFixedThreadPool(MAX_CONCURRENCY);
    try {
      Map<FeedRange, CompletableFuture<Draw<T>>> pending = new LinkedHashMap<>();
      for (FeedRange range : ranges) {
        pending.put(
            range,
            CompletableFuture.supplyAsync(() -> drawOne(range, share, empty.get(), add), pool));
      }
      Map<FeedRange, Draw<T>> draws = new HashMap<>();
      pending.forEach((range, draw) -> draws.put(range, Futures.await(draw)));
      return draws;
    } finally {
      pool.shutdownNow();
    }
  }

  private <T> Draw<T> drawOne(FeedRange range, int share, T summary, BiConsumer<T, JsonNode> add) {
    try (QueryCursor cursor =
        new QueryCursor(client, query, range, Math.min(share, MAX_PAGE_SIZE))) {
      int count = 0;
      for (; count < share && cursor.hasNext(); count++) {
        add.accept(summary, cursor.next());
      }
      return new Draw<>(summary, count);
    }
  }
}
