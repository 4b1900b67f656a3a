package io.sparkcosmos.core.option;

import io.sparkcosmos.core.error.ConnectorException;
import java.net.URI;
import java.net.URISyntaxException;
import java.util.List;
import java.util.regex.Pattern;

/** Which account to reach, and how. One client serves all who agree on these. */
public final class ConnectionOptions {
  /** Literals only: a name that resolves to loopback today may not tomorrow. */
  private static final Pattern LOOPBACK =
      Pattern.compile("localhost|127(\\.\\d{1,3}){3}|\\[::1]", Pattern.CASE_INSENSITIVE);

  private static final Pattern PRINTABLE_ASCII = Pattern.compile("[ -~]*");

  public static final Option<String> ENDPOINT =
      Option.of(
          "accountEndpoint",
          OptionType.of("a URL", ConnectionOptions::checkEndpoint),
          "The account's address, such as https://NAME.documents.azure.com:443/.");

  public static final Option<String> KEY =
      Option.of("accountKey", OptionType.SECRET, "The account's primary or secondary key.");

  public static final Option<Boolean> GATEWAY_MODE =
      Option.of(
          "useGatewayMode",
          OptionType.BOOLEAN,
          "false",
          "Sends every request over HTTPS to the gateway, instead of over TCP to the replicas."
              + " A plain http endpoint implies it.");

  public static final Option<List<String>> PREFERRED_REGIONS =
      Option.of(
              "preferredRegionsList",
              OptionType.list("region names", region -> region),
              "The regions to use, best first, such as [East US, West US]. Without it, the"
                  + " account's own order applies.")
          .alias("preferredRegions");

  public static final Option<String> APPLICATION_NAME =
      Option.of(
          "applicationName",
          OptionType.of("printable ASCII text", ConnectionOptions::checkHeaderText),
          "Added to the user agent, so that the account's logs can tell applications apart.");

  public static final Option<Integer> CONNECTION_POOL_SIZE =
      Option.of(
          "http.connectionPoolSize",
          OptionType.POSITIVE,
          "1000",
          "The most HTTP connections that one JVM opens to the account.");

  public static final Option<Integer> REQUEST_TIMEOUT_SECONDS =
      Option.of(
          "requestTimeoutSeconds",
          OptionType.integer(1, 60),
          "60",
          "How long a request for documents waits for its reply before it counts as lost.");

  private ConnectionOptions() {}

  /** Errors never repeat the text, which may be a pasted connection string with its key. */
  private static String checkEndpoint(String text) {
    URI uri;
    try {
      uri = new URI(text);
    } catch (URISyntaxException e) {
      throw notAnEndpoint();
    }
    boolean plain = "http".equalsIgnoreCase(uri.getScheme());
    if (!(plain || "https".equalsIgnoreCase(uri.getScheme()))
        || uri.getHost() == null
        || uri.getPort() > 65_535
        || uri.getUserInfo() != null
        || uri.getQuery() != null
        || uri.getFragment() != null
        || !(uri.getPath().isEmpty() || uri.getPath().equals("/"))) {
      throw notAnEndpoint();
    }
    if (plain && !LOOPBACK.matcher(uri.getHost()).matches()) {
      throw new ConnectorException(
          "plain http would expose the credential, so it is allowed only on loopback. Use https.");
    }
    return text;
  }

  private static ConnectorException notAnEndpoint() {
    return new ConnectorException(
        "it must be an address alone, such as https://NAME.documents.azure.com:443/.");
  }

  private static String checkHeaderText(String text) {
    if (!PRINTABLE_ASCII.matcher(text).matches()) {
      throw new IllegalArgumentException();
    }
    return text;
  }
}
