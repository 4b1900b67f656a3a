/** Learns what a container holds from a sample of its documents. */
@NullMarked
package io.sparkcosmos.catalog.infer;

import org.jspecify.annotations.NullMarked;
