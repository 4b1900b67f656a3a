/** The sinks of Structured Streaming, which write each micro-batch as an append. */
@NullMarked
package io.sparkcosmos.catalog.write.stream;

import org.jspecify.annotations.NullMarked;
