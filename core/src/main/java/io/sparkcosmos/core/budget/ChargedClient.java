package io.sparkcosmos.core.budget;

import io.sparkcosmos.core.client.ContainerClient;
import io.sparkcosmos.core.client.ContainerRef;
import io.sparkcosmos.core.client.RangeMap;
import java.util.concurrent.CompletableFuture;

/** A client that accounts for requests for documents. The others are free, and pass through. */
interface ChargedClient extends ContainerClient {
  ContainerClient client();

  @Override
  default ContainerRef container() {
    return client().container();
  }

  @Override
  default CompletableFuture<RangeMap> ranges() {
    return client().ranges();
  }

  @Override
  default CompletableFuture<RangeMap> refreshRanges(RangeMap stale) {
    return client().refreshRanges(stale);
  }
}
