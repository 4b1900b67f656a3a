package io.sparkcosmos.core.azure;

import io.sparkcosmos.core.client.Usage;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads {@code documentsCount=3;documentsSize=1;…}, in which -1 stands for unknown. */
final class UsageHeader {
  private UsageHeader() {}

  static Optional<Usage> parse(String header) {
    return figure(header, "documentsCount")
        .flatMap(count -> figure(header, "documentsSize").map(size -> new Usage(count, size)));
  }

  private static Optional<Long> figure(String header, String name) {
    Matcher figure = Pattern.compile("\\b" + name + "=(\\d{1,15})\\b").matcher(header);
    return figure.find() ? Optional.of(Long.valueOf(figure.group(1))) : Optional.empty();
  }
}
