package io.sparkcosmos.core.azure.wire;

import com.fasterxml.jackson.databind.ObjectReader;
import io.sparkcosmos.core.json.Json;

/**
 * How the body of a gateway's reply is read.
 *
 * @param allowsDuplicates whether an object in it may hold a property twice
 * @param isDeferred whether that of a success is left for the caller to parse
 */
public record Parsing(boolean allowsDuplicates, boolean isDeferred) {
  public static final Parsing STRICT = new Parsing(false, false);
  public static final Parsing DEFERRED = new Parsing(false, true);

  public ObjectReader reader() {
    return allowsDuplicates ? Json.MAPPER.reader() : Json.WITHOUT_DUPLICATES;
  }
}
