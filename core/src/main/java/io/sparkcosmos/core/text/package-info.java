/** The wording that messages and logs share. */
@NullMarked
package io.sparkcosmos.core.text;

import org.jspecify.annotations.NullMarked;
