package io.sparkcosmos.core.client;

import io.sparkcosmos.core.error.ConnectorException;

/** The container that a statement was planned against no longer exists. No retry can help. */
public final class ContainerGoneException extends ConnectorException {
  public ContainerGoneException(ContainerName name) {
    super(
        "The container "
            + name
            + " was dropped, or dropped and created again, after the statement was planned."
            + " If it exists now, run the statement again; a DataFrame must be loaded anew.");
  }
}
