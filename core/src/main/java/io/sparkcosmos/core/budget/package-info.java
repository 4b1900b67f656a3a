/** Holds the requests of many tasks, in many JVMs, to one rate of request units. */
@NullMarked
package io.sparkcosmos.core.budget;

import org.jspecify.annotations.NullMarked;
