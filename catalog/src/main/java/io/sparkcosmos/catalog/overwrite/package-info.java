/**
 * Replaces documents without emptying the container first: record, upsert, then delete the rest.
 */
@NullMarked
package io.sparkcosmos.catalog.overwrite;

import org.jspecify.annotations.NullMarked;
