/** Has Spark bring together, and put in order, the rows that a task must see as one. */
@NullMarked
package io.sparkcosmos.catalog.write.cluster;

import org.jspecify.annotations.NullMarked;
