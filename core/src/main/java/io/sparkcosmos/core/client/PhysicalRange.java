package io.sparkcosmos.core.client;

import io.sparkcosmos.core.key.FeedRange;
import java.io.Serializable;

/** A physical partition. Splits and merges retire its id, so only its range may be stored. */
public record PhysicalRange(String id, FeedRange range) implements Serializable {}
