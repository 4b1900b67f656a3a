/** Requests, replies and sign-in in the service's own terms. */
@NullMarked
package io.sparkcosmos.core.azure.wire;

import org.jspecify.annotations.NullMarked;
