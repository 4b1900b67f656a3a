/** A container's change feed as a table, for batch reads and for streams. */
@NullMarked
package io.sparkcosmos.catalog.feed;

import org.jspecify.annotations.NullMarked;
