package io.sparkcosmos.core.option;

/** Which account to reach, and how. One client serves all who agree on these. */
public final class ConnectionOptions {
  public static final Option<String> ENDPOINT =
      Option.of(
          "accountEndpoint",
          OptionType.TEXT,
          "The account's address, such as https://NAME.documents.azure.com:443/.");

  public static final Option<String> KEY =
      Option.of("accountKey", OptionType.SECRET, "The account's primary or secondary key.");

  private ConnectionOptions() {}
}
