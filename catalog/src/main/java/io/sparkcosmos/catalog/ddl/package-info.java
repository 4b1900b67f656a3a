/** CREATE, ALTER and DROP. */
@NullMarked
package io.sparkcosmos.catalog.ddl;

import org.jspecify.annotations.NullMarked;
