/** Positions in a container's change feed, and the changes between two of them. */
@NullMarked
package io.sparkcosmos.core.feed;

import org.jspecify.annotations.NullMarked;
