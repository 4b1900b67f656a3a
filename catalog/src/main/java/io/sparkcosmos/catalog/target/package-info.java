/** What a statement has resolved on the driver and hands to its tasks. */
@NullMarked
package io.sparkcosmos.catalog.target;

import org.jspecify.annotations.NullMarked;
