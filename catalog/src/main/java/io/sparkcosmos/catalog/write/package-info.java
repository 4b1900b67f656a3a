/** Spark's write path: plans a write on the driver, and feeds each task's rows to the engine. */
@NullMarked
package io.sparkcosmos.catalog.write;

import org.jspecify.annotations.NullMarked;
