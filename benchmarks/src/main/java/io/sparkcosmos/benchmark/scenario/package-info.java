/** The work that is measured. */
@NullMarked
package io.sparkcosmos.benchmark.scenario;

import org.jspecify.annotations.NullMarked;
