package io.sparkcosmos.it;

import io.sparkcosmos.core.azure.AzureClients;
import io.sparkcosmos.core.option.ConnectionOptions;
import io.sparkcosmos.core.option.Options;

/** Lists an account's databases as a managed identity, which takes a JVM's own environment. */
final class ManagedIdentityClient {
  private ManagedIdentityClient() {}

  public static void main(String[] arguments) throws Exception {
    Object source =
        Class.forName("io.sparkcosmos.shaded.com.microsoft.aad.msal4j.ManagedIdentityApplication")
            .getMethod("getManagedIdentitySource")
            .invoke(null);
    if (!source.toString().equals("APP_SERVICE")
        || !System.getenv("IDENTITY_ENDPOINT").startsWith("http://127.0.0.1:")) {
      throw new IllegalStateException("Signing in would leave this machine, for " + source);
    }
    Options options =
        Options.NONE
            .with(ConnectionOptions.ENDPOINT, arguments[0])
            .with(ConnectionOptions.AUTH_TYPE, "ManagedIdentity");
    System.out.println(AzureClients.of(options).listDatabases());
    AzureClients.of(options.with(ConnectionOptions.CLIENT_ID, "by-client"));
    AzureClients.of(options.with(ConnectionOptions.IDENTITY_RESOURCE_ID, "/by/resource"));
  }
}
