/** Queries that users write in Cosmos SQL. */
@NullMarked
package io.sparkcosmos.catalog.query;

import org.jspecify.annotations.NullMarked;
