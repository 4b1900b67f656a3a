package io.sparkcosmos.core.azure;

import io.sparkcosmos.core.error.ConnectorException;
import io.sparkcosmos.core.option.ConnectionOptions;
import io.sparkcosmos.core.option.Options;
import java.net.URI;
import java.time.Duration;
import java.util.Base64;
import java.util.List;
import java.util.Locale;

/** The connection options in one spelling, so that equal ones share a client. */
record Connection(
    URI endpoint,
    String key,
    boolean gatewayMode,
    List<String> preferredRegions,
    String applicationName,
    int poolSize,
    Duration requestTimeout) {

  static Connection of(Options options) {
    URI given = URI.create(options.get(ConnectionOptions.ENDPOINT).toLowerCase(Locale.ROOT));
    boolean plain = given.getScheme().equals("http");
    int port = given.getPort() >= 0 ? given.getPort() : plain ? 80 : 443;
    return new Connection(
        URI.create(given.getScheme() + "://" + given.getHost() + ":" + port + "/"),
        checkKey(options.get(ConnectionOptions.KEY)),
        plain || options.get(ConnectionOptions.GATEWAY_MODE),
        options.find(ConnectionOptions.PREFERRED_REGIONS).orElse(List.of()),
        options.find(ConnectionOptions.APPLICATION_NAME).orElse(""),
        options.get(ConnectionOptions.CONNECTION_POOL_SIZE),
        Duration.ofSeconds(options.get(ConnectionOptions.REQUEST_TIMEOUT_SECONDS)));
  }

  private static String checkKey(String key) {
    try {
      if (Base64.getDecoder().decode(key).length > 0) {
        return key;
      }
    } catch (IllegalArgumentException ignored) {
      // Its message quotes a character of the key.
    }
    throw new ConnectorException(
        ConnectionOptions.KEY
            + " is not an account key, which is Base64 text. Copy the whole key, and nothing"
            + " else, from the account's Keys page.");
  }

  /**
   * Where a request that the SDK aimed at {@code wanted} really goes. Over plain http that is the
   * configured loopback address, whichever regions the account's reply named; else it is https.
   */
  URI destination(URI wanted, String encodedPath) {
    boolean plain = endpoint.getScheme().equals("http");
    String origin =
        plain ? "http://" + endpoint.getRawAuthority() : "https://" + wanted.getRawAuthority();
    return URI.create(origin + encodedPath);
  }

  String userAgentSuffix() {
    return ("spark-cosmos " + applicationName).strip();
  }

  @Override
  public String toString() {
    return endpoint.toString();
  }
}
