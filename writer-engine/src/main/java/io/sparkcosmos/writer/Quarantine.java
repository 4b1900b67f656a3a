package io.sparkcosmos.writer;

/**
 * Takes the rows that the write cannot apply, so that it can go on: bad rows, and conflicts that
 * are not skipped. Inside a transaction it gets every row of the group. A conflict that an earlier
 * copy of the same change may have caused never comes here; it fails the write.
 */
public interface Quarantine {
  /** Called on the engine's thread. A {@link ConnectorException} from it stops the write. */
  void accept(Rejection rejection);
}
