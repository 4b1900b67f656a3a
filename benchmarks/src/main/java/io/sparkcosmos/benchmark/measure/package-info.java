/** Running contenders in turn, and the figures that come of it. */
@NullMarked
package io.sparkcosmos.benchmark.measure;

import org.jspecify.annotations.NullMarked;
