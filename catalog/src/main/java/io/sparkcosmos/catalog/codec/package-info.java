/** Turns Spark's rows into JSON documents, and back. */
@NullMarked
package io.sparkcosmos.catalog.codec;

import org.jspecify.annotations.NullMarked;
