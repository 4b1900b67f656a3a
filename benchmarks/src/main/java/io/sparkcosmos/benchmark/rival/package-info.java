/** What the product is measured against: the SDK baseline, and a floor of bare HTTP. */
@NullMarked
package io.sparkcosmos.benchmark.rival;

import org.jspecify.annotations.NullMarked;
