/** Spark's filters as Cosmos SQL conditions that never change an answer. */
@NullMarked
package io.sparkcosmos.catalog.filter;

import org.jspecify.annotations.NullMarked;
