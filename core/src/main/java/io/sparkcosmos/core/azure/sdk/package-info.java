/**
 * The SDK's transport. No other package may use the SDK's internals; SdkInternalsTest lists what an
 * upgrade must keep true.
 */
@NullMarked
package io.sparkcosmos.core.azure.sdk;

import org.jspecify.annotations.NullMarked;
