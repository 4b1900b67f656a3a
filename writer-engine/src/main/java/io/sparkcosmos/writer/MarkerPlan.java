package io.sparkcosmos.writer;

import io.sparkcosmos.core.key.KeyPath;
import java.io.Serializable;
import java.time.Duration;
import java.time.Instant;
import java.util.List;

/**
 * How one job's markers are named and filled, and how long they live.
 *
 * @param write a hash of the write's id
 * @param uniquePaths where a marker repeats its id, so that it breaks no unique key
 * @param streaming whether markers must outlast an outage of any length, and so never expire
 * @param sendDeadline when tasks stop sending, so that no request can outlive its marker
 * @param containerHasTtl whether the service removes expired markers by itself
 */
public record MarkerPlan(
    String write,
    long epoch,
    boolean forced,
    List<KeyPath> uniquePaths,
    boolean streaming,
    Duration retention,
    Instant sendDeadline,
    boolean containerHasTtl)
    implements Serializable {
  /** Every marker's id starts with this, and no other document's may. */
  public static final String ID_PREFIX = "__tbw:";

  public MarkerPlan {
    uniquePaths = List.copyOf(uniquePaths);
  }

  /** What the ids of this write's markers start with, in every epoch. */
  String writePrefix() {
    return ID_PREFIX + write + ":";
  }

  String epochPrefix() {
    return writePrefix() + epoch + ":";
  }
}
