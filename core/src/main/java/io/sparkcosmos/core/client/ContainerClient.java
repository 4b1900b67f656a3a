package io.sparkcosmos.core.client;

import io.sparkcosmos.core.key.PartitionKey;
import java.util.List;
import java.util.concurrent.CompletableFuture;

/**
 * The documents of one container. Each call is one request: the caller owns retries, so that it
 * knows what may have been applied. A request without a usable reply completes with a {@link
 * ServiceException}; one to a container that was dropped or recreated, with a {@link
 * ContainerGoneException}. Every request has a deadline, and cancelling its future abandons it.
 * Futures complete on the client's own threads, which must not be blocked. Safe for use by many
 * threads.
 */
public interface ContainerClient {
  ContainerRef container();

  /** The physical partitions as last seen; a request is made only the first time. */
  CompletableFuture<RangeMap> ranges();

  /** Reads the partitions again, unless a newer map than {@code stale} is already known. */
  CompletableFuture<RangeMap> refreshRanges(RangeMap stale);

  /** Never fetches a query plan, so ORDER BY, TOP and aggregates apply to this range alone. */
  CompletableFuture<Page> query(PageRequest request);

  /** A page of the change feed. If there is nothing new, it is empty. */
  CompletableFuture<ChangePage> readChanges(ChangeRequest request);

  /**
   * A point read. A missing document is a result with status 404; an id unfit for a path, such as
   * one with a slash, is refused.
   */
  CompletableFuture<OperationResult> read(String id, PartitionKey key);

  /** Applies operations on one key together or not at all; after a failure the rest have 424. */
  CompletableFuture<BatchResult> transact(PartitionKey key, List<Operation> operations);

  /** Applies operations on one physical partition, each with an outcome of its own. */
  CompletableFuture<BatchResult> bulk(PhysicalRange partition, List<Operation> operations);
}
