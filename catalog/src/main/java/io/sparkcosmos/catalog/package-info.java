/** The classes that users name in Spark's configuration. */
@NullMarked
package io.sparkcosmos.catalog;

import org.jspecify.annotations.NullMarked;
