/** Which release of the connector this is. */
@NullMarked
package io.sparkcosmos.core.release;

import org.jspecify.annotations.NullMarked;
