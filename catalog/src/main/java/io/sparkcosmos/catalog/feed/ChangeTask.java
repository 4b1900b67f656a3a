package io.sparkcosmos.catalog.feed;

import io.sparkcosmos.core.feed.Feed;
import io.sparkcosmos.core.feed.Span;
import org.apache.spark.sql.connector.read.InputPartition;
import org.jspecify.annotations.Nullable;

/**
 * The changes that one task reads.
 *
 * @param expected about how many there are, if the span was cut short to hold no more
 */
record ChangeTask(Feed feed, Span span, @Nullable Long expected) implements InputPartition {}
