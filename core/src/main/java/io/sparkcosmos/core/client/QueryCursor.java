package io.sparkcosmos.core.client;

import com.fasterxml.jackson.databind.JsonNode;
import io.sparkcosmos.core.key.FeedRange;
import java.util.ArrayDeque;
import java.util.Collections;
import java.util.Deque;
import java.util.Iterator;
import java.util.List;
import java.util.NoSuchElementException;
import org.jspecify.annotations.Nullable;

/**
 * The results of a query over a feed range, each exactly once, holding one page at a time. It rides
 * out splits, merges, throttling and passing faults. ORDER BY, TOP and aggregates apply to each
 * physical partition by itself. For use by one thread; an interrupt ends its wait.
 */
public final class QueryCursor implements Iterator<JsonNode>, AutoCloseable {
  /** A range still to be read, and how far it has been. */
  private record Unread(FeedRange range, @Nullable String continuation) {}

  private final ContainerClient client;
  private final Query query;
  private final int pageSize;
  private final Deque<Unread> unread = new ArrayDeque<>();
  private Iterator<JsonNode> items = Collections.emptyIterator();
  private @Nullable RangeMap partitions;
  private double requestCharge;
  private long requests;
  private long bytes;

  /** Makes no request until the first result is asked for. */
  public QueryCursor(ContainerClient client, Query query, FeedRange range, int pageSize) {
    this.client = client;
    this.query = query;
    this.pageSize = pageSize;
    range.intersect(FeedRange.ALL).ifPresent(known -> unread.push(new Unread(known, null)));
  }

  @Override
  public boolean hasNext() {
    while (!items.hasNext() && !unread.isEmpty()) {
      items = Collections.emptyIterator(); // Frees the spent page before the next arrives.
      items = nextPage().items().iterator();
    }
    return items.hasNext();
  }

  @Override
  public JsonNode next() {
    if (!hasNext()) {
      throw new NoSuchElementException();
    }
    return items.next();
  }

  private Page nextPage() {
    Retries retries = new Retries(Retries.Patience.DATA, Retries.Time.REAL);
    RangeMap map = partitions != null ? partitions : Ranges.of(client);
    while (true) {
      partitions = map;
      try {
        return fetch(nextRequest(map));
      } catch (ServiceException e) {
        retries.pauseOrThrow(e);
        if (e.status().isRangeGone()) {
          map = Ranges.refreshed(client, map);
        }
      }
    }
  }

  /** Cuts the first unread range at the partitions' borders; every piece keeps the position. */
  private PageRequest nextRequest(RangeMap map) {
    Unread whole = unread.pop();
    List<PhysicalRange> holders = map.overlapping(whole.range());
    for (int i = holders.size() - 1; i >= 0; i--) {
      FeedRange piece = holders.get(i).range().intersect(whole.range()).orElseThrow();
      unread.push(new Unread(piece, whole.continuation()));
    }
    return new PageRequest(
        query, holders.get(0), unread.element().range(), pageSize, whole.continuation());
  }

  private Page fetch(PageRequest request) {
    requests++;
    Page page = Futures.await(client.query(request));
    requestCharge += page.requestCharge();
    bytes += page.bytes();
    unread.pop();
    if (page.continuation() != null) {
      unread.push(new Unread(request.range(), page.continuation()));
    }
    return page;
  }

  /** The request units that the pages so far have cost. */
  public double requestCharge() {
    return requestCharge;
  }

  /** The page requests made so far, failed ones included. */
  public long requests() {
    return requests;
  }

  /** The size of the pages received so far. */
  public long bytes() {
    return bytes;
  }

  @Override
  public void close() {
    unread.clear();
    items = Collections.emptyIterator();
  }
}
