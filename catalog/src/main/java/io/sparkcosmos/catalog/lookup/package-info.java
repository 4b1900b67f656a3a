/** Joins that fetch the documents of the other side's keys instead of scanning the container. */
@NullMarked
package io.sparkcosmos.catalog.lookup;

import org.jspecify.annotations.NullMarked;
