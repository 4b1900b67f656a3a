/** Shares a cap on request units among a job's executors, through the driver. */
@NullMarked
package io.sparkcosmos.catalog.budget;

import org.jspecify.annotations.NullMarked;
