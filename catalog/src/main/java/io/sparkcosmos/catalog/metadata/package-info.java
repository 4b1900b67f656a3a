/** What the driver knows and keeps about containers. */
@NullMarked
package io.sparkcosmos.catalog.metadata;

import org.jspecify.annotations.NullMarked;
