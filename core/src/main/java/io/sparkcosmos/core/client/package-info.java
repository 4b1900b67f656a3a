/** What the connector needs from Cosmos DB, free of any SDK type. */
@NullMarked
package io.sparkcosmos.core.client;

import org.jspecify.annotations.NullMarked;
