/** The command that runs the scenarios and reports their figures. */
@NullMarked
package io.sparkcosmos.benchmark;

import org.jspecify.annotations.NullMarked;
