/** SQL functions and UDF classes that place partition keys in the hash space, without I/O. */
@NullMarked
package io.sparkcosmos.udf;

import org.jspecify.annotations.NullMarked;
