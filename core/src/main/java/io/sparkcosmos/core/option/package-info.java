/** Options, each declared once. */
@NullMarked
package io.sparkcosmos.core.option;

import org.jspecify.annotations.NullMarked;
