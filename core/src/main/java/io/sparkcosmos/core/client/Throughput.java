package io.sparkcosmos.core.client;

/** Request units per second: a fixed figure, or the most that autoscale may reach. */
public record Throughput(int requestUnits, boolean autoscale) {}
