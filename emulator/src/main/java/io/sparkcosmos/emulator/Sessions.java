package io.sparkcosmos.emulator;

import io.sparkcosmos.emulator.store.Container;
import io.sparkcosmos.emulator.store.Partition;
import io.sparkcosmos.emulator.store.ServiceException;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** Session tokens, which are {@code range:version#lsn}. */
final class Sessions {
  private static final String HEADER = "x-ms-session-token";
  private static final Pattern TOKEN = Pattern.compile("(\\d+):-?\\d+#(-?\\d{1,18})(#.*)?");

  private Sessions() {}

  /** Refuses a read whose session has seen more than the partition has. */
  static void check(Request request, Partition partition) {
    if (!request.has(HEADER)) {
      return;
    }
    for (String token : request.header(HEADER).split(",", -1)) {
      Matcher parts = TOKEN.matcher(token);
      if (!parts.matches()) {
        throw ServiceException.badRequest("The session token '" + token + "' is malformed.");
      }
      if (parts.group(1).equals(partition.id())
          && Long.parseLong(parts.group(2)) > partition.lsn()) {
        throw new ServiceException(404, 1002, "The read session is not available.");
      }
    }
  }

  /** Tells the client which partitions answered, and how far they have come. */
  static Response stamp(Response response, Container container, List<Partition> partitions) {
    if (partitions.size() == 1) {
      response
          .header(Request.RANGE_ID, partitions.get(0).id())
          .header("lsn", Long.toString(partitions.get(0).lsn()));
    }
    String tokens =
        partitions.stream()
            .map(partition -> partition.id() + ":0#" + partition.lsn())
            .collect(Collectors.joining(","));
    return response.header(HEADER, tokens).header("x-ms-content-path", container.identity().rid());
  }
}
