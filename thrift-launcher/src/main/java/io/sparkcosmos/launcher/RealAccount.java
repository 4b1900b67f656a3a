package io.sparkcosmos.launcher;

import java.net.URI;
import java.nio.file.Path;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;

/** The account that the environment names. Its key stays there, out of Spark's settings. */
record RealAccount(URI endpoint) {
  private static final String ENDPOINT = "COSMOS_ENDPOINT";
  private static final String KEY = "COSMOS_KEY";

  static Optional<RealAccount> fromEnvironment(Map<String, String> environment) {
    String endpoint = environment.getOrDefault(ENDPOINT, "");
    if (endpoint.isEmpty() != environment.getOrDefault(KEY, "").isEmpty()) {
      throw new IllegalArgumentException(
          "Set both "
              + ENDPOINT
              + " and "
              + KEY
              + " to use an account, or neither to use the emulator.");
    }
    if (endpoint.isEmpty()) {
      return Optional.empty();
    }
    // The error leaves out the value, which may be a key or a connection string.
    if (!endpoint.strip().matches("(?i)https?://([a-z0-9.-]+|\\[[0-9a-f:]+])(:\\d+)?/?")) {
      throw new IllegalArgumentException(
          ENDPOINT + " must be a URL such as https://NAME.documents.azure.com/.");
    }
    return Optional.of(new RealAccount(URI.create(endpoint.strip())));
  }

  Map<String, String> options() {
    return Map.of(
        "accountEndpoint", endpoint.toString(),
        "accountKey.env", KEY,
        "catalog.metadataPath", declaredColumns().toString());
  }

  /** Where bin/cosmos-sql keeps them, so that both commands show the same tables. */
  private Path declaredColumns() {
    Path data = Path.of(System.getenv().getOrDefault("XDG_DATA_HOME", ""));
    if (!data.isAbsolute()) {
      String home = System.getenv().getOrDefault("HOME", System.getProperty("user.home"));
      data = Path.of(home, ".local", "share");
    }
    int port = endpoint.getPort();
    String name = endpoint.getHost() + (port < 0 || port == 443 ? "" : "_" + port);
    return data.resolve("spark-cosmos/accounts")
        .resolve(name.toLowerCase(Locale.ROOT).replaceAll("[^a-z0-9.-]", "_"));
  }
}
