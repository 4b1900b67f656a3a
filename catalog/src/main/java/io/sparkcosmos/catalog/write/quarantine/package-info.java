/** Sets rejected rows aside as JSON Lines, so that the rest of a write can go on. */
@NullMarked
package io.sparkcosmos.catalog.write.quarantine;

import org.jspecify.annotations.NullMarked;
