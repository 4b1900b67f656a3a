package io.sparkcosmos.core.azure;

import com.github.benmanes.caffeine.cache.Caffeine;
import io.sparkcosmos.core.azure.sdk.SdkTransport;
import io.sparkcosmos.core.azure.wire.Headers;
import io.sparkcosmos.core.azure.wire.Reply;
import io.sparkcosmos.core.azure.wire.Request;
import io.sparkcosmos.core.client.Freshness;
import io.sparkcosmos.core.client.PhysicalRange;
import io.sparkcosmos.core.option.OptionType;
import io.sparkcosmos.core.option.ReadOptions.Consistency;
import java.util.Map;
import java.util.function.Supplier;
import reactor.core.publisher.Mono;

/**
 * Lets reads of one container see writes whose session tokens this JVM never got. The first read of
 * a partition after such a write asks the write region for its latest data, at twice the price. The
 * token in its reply covers the write, so later reads are ordinary session reads. A split or merge
 * makes new partitions, which start over.
 */
final class FreshReads {
  private final SdkTransport transport;

  /** By partition id, the latest write that the SDK's token is known to cover. */
  private final Map<String, Long> covered =
      Caffeine.newBuilder().maximumSize(100_000).<String, Long>build().asMap();

  FreshReads(SdkTransport transport) {
    this.transport = transport;
  }

  Mono<Reply> send(Request read, Freshness wanted, Supplier<PhysicalRange> partition) {
    Consistency chosen = wanted.consistency();
    long write = wanted.afterWrite();
    Consistency effective = chosen == Consistency.DEFAULT ? transport.accountConsistency() : chosen;
    if (write == 0 || chosen == Consistency.EVENTUAL || effective == Consistency.GLOBAL_STRONG) {
      return transport.send(asking(read, chosen));
    }
    if (effective == Consistency.LATEST_COMMITTED) {
      return transport.sendToWriteRegion(asking(read, chosen));
    }
    if (covered.getOrDefault(partition.get().id(), 0L) >= write) {
      return transport.send(asking(read, Consistency.SESSION));
    }
    return transport
        .sendToWriteRegion(asking(read, Consistency.LATEST_COMMITTED))
        .doOnNext(reply -> noteCovered(reply, write));
  }

  /** The token names the partition that answered, which a stale map might not. */
  private void noteCovered(Reply reply, long write) {
    String token = reply.header(Headers.SESSION_TOKEN);
    boolean answered = reply.status().isSuccess() || reply.status().isNotModified();
    if (token != null && token.contains(":") && answered) {
      covered.merge(token.substring(0, token.indexOf(':')), write, Math::max);
    }
  }

  private static Request asking(Request read, Consistency consistency) {
    return consistency == Consistency.DEFAULT
        ? read
        : read.with(Headers.READ_STRATEGY, OptionType.spelling(consistency));
  }
}
