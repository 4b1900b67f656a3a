package io.sparkcosmos.core.azure;

import io.sparkcosmos.core.client.AccountClient;
import io.sparkcosmos.core.option.Options;

/** The JVM's clients, one for each account. */
public final class AzureClients {
  private AzureClients() {}

  /** The client for the account that the connection options name. */
  @SuppressWarnings("DoNotCallSuggester")
  public static AccountClient of(Options options) {
    throw new UnsupportedOperationException("The Azure adapter is not built yet.");
  }
}
