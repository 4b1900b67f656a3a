package io.sparkcosmos.core.client;

import io.sparkcosmos.core.option.ReadOptions.Consistency;

/**
 * How recent the documents that a client reads must be.
 *
 * @param afterWrite the number of the latest write that reads must see, whichever JVM made it, or
 *     0. A write gets its number once it has ended, and numbers only grow. {@code EVENTUAL} ignores
 *     it.
 */
public record Freshness(Consistency consistency, long afterWrite) {
  public static final Freshness ACCOUNT_DEFAULT = new Freshness(Consistency.DEFAULT, 0);
}
