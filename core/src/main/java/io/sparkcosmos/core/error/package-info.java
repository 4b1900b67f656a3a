/** The errors that users see. */
@NullMarked
package io.sparkcosmos.core.error;

import org.jspecify.annotations.NullMarked;
