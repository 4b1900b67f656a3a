package io.sparkcosmos.catalog.lookup;

import io.sparkcosmos.catalog.read.KeyedRead;
import java.io.Serializable;

/** The parts of a planned lookup join that are not expressions. */
record Lookup(KeyedRead read, JoinKind kind, Router router, String estimate)
    implements Serializable {
  KeyLayout layout() {
    return router.layout();
  }
}
