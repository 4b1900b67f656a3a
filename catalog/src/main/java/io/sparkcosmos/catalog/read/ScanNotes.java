package io.sparkcosmos.catalog.read;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import java.util.Objects;

/**
 * Why a join scans, for EXPLAIN to show. Kept beside the scan, which is built before joins are
 * planned and must stay equal to its twins.
 */
public final class ScanNotes {
  private static final Cache<CosmosScan, String> BY_IDENTITY =
      Caffeine.newBuilder().weakKeys().build();

  private ScanNotes() {}

  public static void noLookup(CosmosScan scan, String reason) {
    BY_IDENTITY.put(scan, ", NoLookup: " + reason);
  }

  static String of(CosmosScan scan) {
    return Objects.requireNonNullElse(BY_IDENTITY.getIfPresent(scan), "");
  }
}
