package io.sparkcosmos.core.option;

import io.sparkcosmos.core.error.ConnectorException;

/** How a client proves who it is. */
public enum AuthType {
  MASTER_KEY,
  SERVICE_PRINCIPAL,
  MANAGED_IDENTITY,
  WORKLOAD_IDENTITY;

  private static final OptionType<AuthType> CHOICE = OptionType.choice(AuthType.class);

  static final OptionType<AuthType> TYPE = OptionType.of(CHOICE.expected(), AuthType::parse);

  private static AuthType parse(String text) {
    if (text.equalsIgnoreCase("AccessToken")) {
      throw new ConnectorException(
          "AccessToken takes its tokens from a plug-in class of Microsoft's connector, which this"
              + " one cannot load. Use ServicePrincipal, ManagedIdentity or WorkloadIdentity.");
    }
    // Microsoft's connector first had this spelling, and still takes it.
    return text.equalsIgnoreCase("ServicePrinciple")
        ? SERVICE_PRINCIPAL
        : CHOICE.parser().apply(text);
  }
}
