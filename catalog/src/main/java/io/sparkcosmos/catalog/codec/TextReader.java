package io.sparkcosmos.catalog.codec;

import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;

/** Reads a STRING, which holds any other value as its JSON. */
final class TextReader implements ValueReader {
  @Override
  public Object read(JsonNode node) {
    return JsonText.read(node);
  }

  @Override
  public Object read(Tokens value) throws IOException {
    return value.isAt(JsonToken.VALUE_STRING) ? value.text() : read(value.tree());
  }
}
