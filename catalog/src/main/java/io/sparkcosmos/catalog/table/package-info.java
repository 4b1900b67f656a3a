/** Containers as Spark tables. */
@NullMarked
package io.sparkcosmos.catalog.table;

import org.jspecify.annotations.NullMarked;
