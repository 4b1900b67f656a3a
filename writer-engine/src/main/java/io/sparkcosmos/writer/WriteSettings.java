package io.sparkcosmos.writer;

import io.sparkcosmos.core.option.Options;
import io.sparkcosmos.core.option.WriteOptions;
import java.io.Serializable;
import java.time.Duration;

/**
 * The bounds of one task's write.
 *
 * @param maxAttempts how often a row is tried, not counting throttled attempts
 * @param maxSilence the longest wait without any reply
 * @param maxStandstill the longest wait without a row being written
 */
public record WriteSettings(
    int batchOperations,
    int batchBytes,
    int pendingOperations,
    long pendingBytes,
    int maxAttempts,
    Duration maxSilence,
    Duration maxStandstill)
    implements Serializable {
  /** Below the service's 2 MB, whether it means 2^21 bytes or two million. */
  private static final int MAX_REQUEST_BYTES = 2_000_000 - 1;

  private static final long MAX_PENDING_BYTES = 16 << 20;

  public static WriteSettings from(Options options) {
    return new WriteSettings(
        options.get(WriteOptions.BULK) ? options.get(WriteOptions.BATCH_SIZE) : 1,
        Math.min(options.get(WriteOptions.PAYLOAD_BYTES), MAX_REQUEST_BYTES),
        options.get(WriteOptions.PENDING_OPERATIONS),
        MAX_PENDING_BYTES,
        options.get(WriteOptions.MAX_ATTEMPTS),
        Duration.ofSeconds(options.get(WriteOptions.SILENCE_SECONDS)),
        Duration.ofSeconds(options.get(WriteOptions.STANDSTILL_SECONDS)));
  }
}
