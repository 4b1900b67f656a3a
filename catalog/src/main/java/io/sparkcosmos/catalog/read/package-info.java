/** Scans: what Spark asks for becomes queries over feed ranges, and their pages become rows. */
@NullMarked
package io.sparkcosmos.catalog.read;

import org.jspecify.annotations.NullMarked;
