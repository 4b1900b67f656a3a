/** Saved views: read-only tables that are a container's name and options, kept in files. */
@NullMarked
package io.sparkcosmos.catalog.view;

import org.jspecify.annotations.NullMarked;
