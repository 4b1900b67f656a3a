package io.sparkcosmos.core.option;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import io.sparkcosmos.core.error.ConnectorException;
import io.sparkcosmos.core.json.Json;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Pattern;

/** Reads the user's own headers, by lower-case name. */
final class AdditionalHeaders {
  static final OptionType<Map<String, String>> TYPE =
      OptionType.of("a JSON object of header names and ASCII values", AdditionalHeaders::parse);

  private static final Pattern NAME = Pattern.compile("[a-z0-9][a-z0-9_.-]*");
  private static final Pattern VALUE = Pattern.compile("[ -~]+");
  private static final String WORKLOAD_ID = "x-ms-cosmos-workload-id";

  /** These could change what a request does, even one that does not carry them already. */
  private static final Pattern RESERVED =
      Pattern.compile(
          "(x-ms-|content-|if-|accept).*|a-im|authorization|cache-control|connection|date|expect"
              + "|host|prefer|range|te|transfer-encoding|upgrade|user-agent|x-http-method.*");

  private AdditionalHeaders() {}

  private static Map<String, String> parse(String text) {
    JsonNode object;
    try {
      object = Json.MAPPER.readTree(text);
    } catch (JsonProcessingException e) {
      throw new IllegalArgumentException(e);
    }
    if (!object.isObject()) {
      throw new IllegalArgumentException();
    }
    Map<String, String> headers = new HashMap<>();
    for (Map.Entry<String, JsonNode> header : object.properties()) {
      String name = header.getKey().strip().toLowerCase(Locale.ROOT);
      String value = header.getValue().isNull() ? "" : header.getValue().asText().strip();
      if (!NAME.matcher(name).matches() || !VALUE.matcher(value).matches()) {
        throw new IllegalArgumentException();
      }
      if (name.equals(WORKLOAD_ID)) {
        Integer unused = OptionType.integer(0, 255).parse(name, value);
      } else if (RESERVED.matcher(name).matches()) {
        throw new ConnectorException(name + " is the connector's to set. Leave it out.");
      }
      headers.put(name, value);
    }
    return Map.copyOf(headers);
  }
}
