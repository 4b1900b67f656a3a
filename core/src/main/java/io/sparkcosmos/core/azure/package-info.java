/** The client interfaces on Microsoft's Java SDK. No other package imports Azure. */
@NullMarked
package io.sparkcosmos.core.azure;

import org.jspecify.annotations.NullMarked;
