package io.sparkcosmos.core.error;

/** One row cannot be written. The fault is the row's own, so other rows may still be good. */
public class RejectedRowException extends ConnectorException {
  public RejectedRowException(String message) {
    super(message);
  }
}
