/** What the driver knows about containers, for all its sessions and their tasks. */
@NullMarked
package io.sparkcosmos.catalog.driver;

import org.jspecify.annotations.NullMarked;
