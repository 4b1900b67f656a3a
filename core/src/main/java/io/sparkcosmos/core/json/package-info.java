/** The one JSON configuration that the connector uses. */
@NullMarked
package io.sparkcosmos.core.json;

import org.jspecify.annotations.NullMarked;
