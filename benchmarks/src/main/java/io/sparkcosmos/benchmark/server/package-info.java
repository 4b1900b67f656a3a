/** The emulator in a process of its own, so that its CPU is not counted. */
@NullMarked
package io.sparkcosmos.benchmark.server;

import org.jspecify.annotations.NullMarked;
