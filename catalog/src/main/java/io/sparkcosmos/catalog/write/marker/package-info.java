/** Lists and sweeps the markers that transactions leave behind. */
@NullMarked
package io.sparkcosmos.catalog.write.marker;

import org.jspecify.annotations.NullMarked;
