/** Reaches Scala's types from Java, alike on both Scala versions. */
@NullMarked
package io.sparkcosmos.catalog.interop;

import org.jspecify.annotations.NullMarked;
