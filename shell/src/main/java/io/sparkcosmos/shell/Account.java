package io.sparkcosmos.shell;

import io.sparkcosmos.core.error.ConnectorException;
import java.net.URI;
import java.net.URISyntaxException;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;

/** An endpoint and its key. */
record Account(URI endpoint, String key) {
  private static final String ENDPOINT = "COSMOS_ENDPOINT";
  private static final String KEY = "COSMOS_KEY";

  /** Empty if neither variable is set. With one alone, writes would go to the wrong place. */
  static Optional<Account> fromEnvironment(Map<String, String> environment) {
    String endpoint = environment.getOrDefault(ENDPOINT, "").strip();
    String key = environment.getOrDefault(KEY, "").strip();
    if (endpoint.isEmpty() && key.isEmpty()) {
      return Optional.empty();
    }
    if (endpoint.isEmpty() || key.isEmpty()) {
      throw new ConnectorException(
          "%s is set but %s is not. Set both to use an account, or neither to use the emulator."
              .formatted(key.isEmpty() ? ENDPOINT : KEY, key.isEmpty() ? KEY : ENDPOINT));
    }
    return Optional.of(new Account(parse(endpoint), key));
  }

  /** The option that gives Spark the key: by reference, unless it is the emulator's. */
  Map.Entry<String, String> keyOption() {
    return key.equals(System.getenv().getOrDefault(KEY, "").strip())
        ? Map.entry("accountKey.env", KEY)
        : Map.entry("accountKey.secret", key);
  }

  /** A file name that no other account has. */
  String folderName() {
    int port = endpoint.getPort();
    String name = endpoint.getHost() + (port < 0 || port == 443 ? "" : "_" + port);
    return name.toLowerCase(Locale.ROOT).replaceAll("[^a-z0-9.-]", "_");
  }

  @Override
  public String toString() {
    return endpoint.toString();
  }

  // The errors leave out the value, which may be a key or a connection string.
  private static URI parse(String endpoint) {
    String advice = ENDPOINT + " must be a URL such as https://NAME.documents.azure.com/.";
    try {
      var uri = new URI(endpoint);
      if (uri.getHost() == null || uri.getUserInfo() != null || endpoint.contains(";")) {
        throw new ConnectorException(advice);
      }
      return uri;
    } catch (URISyntaxException e) {
      throw new ConnectorException(advice);
    }
  }
}
