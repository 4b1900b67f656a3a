package io.sparkcosmos.writer;

import com.fasterxml.jackson.databind.JsonNode;
import io.sparkcosmos.core.client.ContainerClient;
import io.sparkcosmos.core.client.QueryCursor;
import io.sparkcosmos.core.key.FeedRange;
import java.time.Instant;

/**
 * What the markers of a series tell of its earlier runs. An epoch is {@link #NONE} if none fits.
 *
 * @param settled the latest epoch that was under way a retention ago, so that no request of an
 *     earlier one can still arrive
 */
record StoredEpochs(long oldest, long settled, long newest) {
  static final long NONE = -1;

  static StoredEpochs read(ContainerClient client, MarkerPlan plan, Instant now) {
    long oldest = NONE;
    long settled = NONE;
    long newest = NONE;
    try (QueryCursor markers =
        new QueryCursor(
            client, MarkerPlan.listing(plan.writePrefix()), FeedRange.ALL, MarkerPages.PAGE_SIZE)) {
      while (markers.hasNext()) {
        JsonNode marker = markers.next();
        long epoch = Marker.epochOf(marker);
        oldest = oldest == NONE ? epoch : Math.min(oldest, epoch);
        newest = Math.max(newest, epoch);
        if (Marker.writtenBefore(marker, now.minus(plan.retention()))) {
          settled = Math.max(settled, epoch);
        }
      }
    }
    return new StoredEpochs(oldest, settled, newest);
  }
}
