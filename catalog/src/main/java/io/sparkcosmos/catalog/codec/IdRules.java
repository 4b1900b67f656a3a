package io.sparkcosmos.catalog.codec;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import io.sparkcosmos.core.error.ConnectorException;
import io.sparkcosmos.writer.MarkerPlan;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;

/** The ids that the service stores, and that every SDK can then read by id. */
final class IdRules {
  private static final int MAX_BYTES = 1023;
  private static final Pattern ESCAPE = Pattern.compile("%\\p{XDigit}{2}");

  private IdRules() {}

  /** Refuses a schema whose rows can have no id. */
  static void check(Place root) {
    List<Place> columns = root.children();
    Optional<Place> id = columns.stream().filter(c -> c.isColumn(PropertyNames.ID)).findFirst();
    if (columns.stream().anyMatch(Place::isBody)) {
      return;
    }
    if (id.isEmpty()) {
      throw new ConnectorException("The rows have no id. Add a STRING column named id.");
    }
    if (!Place.isText(id.get().type())) {
      throw new ConnectorException(
          "The id is " + id.get().type().sql() + ", but must be a string. Cast it to STRING.");
    }
  }

  /** The id of a document that exists, which another application may have chosen. */
  static String checkStored(JsonNode node) {
    if (node.isNull() || node.isMissingNode()) {
      throw new Refusal("its id is NULL or missing. Give every row an id.");
    }
    if (!node.isTextual()) {
      throw new Refusal("its id is not a string. Cast it to STRING.");
    }
    String id = node.textValue();
    if (id.isEmpty()) {
      throw new Refusal("its id is empty. Give every row an id.");
    }
    if (id.startsWith(MarkerPlan.ID_PREFIX)) {
      throw new Refusal(
          "ids that start with "
              + MarkerPlan.ID_PREFIX
              + " are kept for the connector's own documents. Choose another.");
    }
    return id;
  }

  /** The id of a document that may be new. */
  static String check(JsonNode node) {
    String id = checkStored(node);
    if (isLongerThan(id, MAX_BYTES)) {
      throw new Refusal("its id is over the limit of 1,023 bytes. Shorten it, or use its sha2.");
    }
    for (int i = 0; i < id.length(); i++) {
      char c = id.charAt(i);
      if (c == '/' || c == '\\' || c == '#') {
        throw unreadable("contains '" + c + "'");
      } else if (Character.isISOControl(c)) {
        throw unreadable("contains a control character");
      } else if (c == '%' && ESCAPE.matcher(id).region(i, id.length()).lookingAt()) {
        throw unreadable("contains the URL escape " + id.substring(i, i + 3));
      }
    }
    if (id.endsWith(" ")) {
      throw unreadable("ends with a space");
    }
    return id;
  }

  static boolean isLongerThan(String text, int bytes) {
    return text.length() > bytes / 3 && text.getBytes(UTF_8).length > bytes;
  }

  private static Refusal unreadable(String fault) {
    return new Refusal(
        "its id "
            + fault
            + ", so applications could not read it by id. Replace or remove that, or use hex(id).");
  }
}
