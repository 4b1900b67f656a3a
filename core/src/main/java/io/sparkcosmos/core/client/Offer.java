package io.sparkcosmos.core.client;

import java.time.Instant;

/** The throughput provisioned on a container or database; {@code current} is autoscale's floor. */
public record Offer(Throughput throughput, int current, Instant lastModified) {}
