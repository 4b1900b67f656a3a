/** Reads listed documents or keys for {@code CosmosItemsDataSource}, as a lookup join. */
@NullMarked
package io.sparkcosmos.catalog.many;

import org.jspecify.annotations.NullMarked;
