/** What a write must learn from its statement's plan, which Spark does not hand it. */
@NullMarked
package io.sparkcosmos.catalog.statement;

import org.jspecify.annotations.NullMarked;
