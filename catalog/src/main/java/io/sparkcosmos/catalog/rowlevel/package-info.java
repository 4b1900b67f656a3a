/**
 * UPDATE, DELETE and MERGE: Spark finds the rows with an ordinary scan, and each becomes a change
 * guarded by its ETag.
 */
@NullMarked
package io.sparkcosmos.catalog.rowlevel;

import org.jspecify.annotations.NullMarked;
