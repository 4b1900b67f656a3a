package io.sparkcosmos.writer.simulation;

import com.fasterxml.jackson.databind.node.ObjectNode;

/** A stored document. Its body has no system properties, and is never changed. */
record Version(ObjectNode body, String etag, long writtenNanos) {
  ObjectNode asRead() {
    return body.deepCopy().put("_etag", etag).put("_ts", writtenNanos / World.SECOND);
  }
}
