/** Microsoft's write strategies, each as a way to turn rows into the engine's changes. */
@NullMarked
package io.sparkcosmos.catalog.write.strategy;

import org.jspecify.annotations.NullMarked;
