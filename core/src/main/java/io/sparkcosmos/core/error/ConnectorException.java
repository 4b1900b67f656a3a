package io.sparkcosmos.core.error;

import org.jspecify.annotations.Nullable;

/** A failure whose message is written for the user: it names the cause and the remedy. */
public class ConnectorException extends RuntimeException {
  public ConnectorException(String message) {
    super(message);
  }

  public ConnectorException(String message, @Nullable Throwable cause) {
    super(message, cause);
  }
}
