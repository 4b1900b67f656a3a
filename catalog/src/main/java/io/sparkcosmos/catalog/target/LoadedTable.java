package io.sparkcosmos.catalog.target;

/** How code that inspects a plan recognises a container's own table. */
public interface LoadedTable {
  TableState state();
}
