/** Partition keys, their hashes and the ranges that hold them. */
@NullMarked
package io.sparkcosmos.core.key;

import org.jspecify.annotations.NullMarked;
