package io.sparkcosmos.catalog.codec;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectReader;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import io.sparkcosmos.core.json.Json;
import io.sparkcosmos.core.json.Words;
import java.io.IOException;
import org.apache.spark.unsafe.types.UTF8String;

/**
 * A parser that stands on a value, and the bytes that it reads. Reading from tokens takes only the
 * documents in which all is well. It declines the others, and their trees decide what they mean.
 */
final class Tokens {
  private static final ObjectReader TREES =
      Json.WITHOUT_DUPLICATES.without(DeserializationFeature.FAIL_ON_TRAILING_TOKENS);
  private static final JsonNodeFactory NODES = JsonNodeFactory.instance;

  /** Common enough in ragged data to go without a stack trace. */
  static final class Declined extends IOException {
    @Override
    public synchronized Throwable fillInStackTrace() {
      return this;
    }
  }

  final JsonParser parser;
  private final byte[] json;

  Tokens(JsonParser parser, byte[] json) {
    this.parser = parser;
    this.json = json;
  }

  boolean isAt(JsonToken token) {
    return parser.hasToken(token);
  }

  /** The value, as it would stand in its document's tree. */
  JsonNode tree() throws IOException {
    return switch (parser.currentToken()) {
      case VALUE_STRING -> NODES.textNode(parser.getText());
      case VALUE_TRUE -> NODES.booleanNode(true);
      case VALUE_FALSE -> NODES.booleanNode(false);
      case VALUE_NUMBER_FLOAT -> NODES.numberNode(parser.getDoubleValue());
      case VALUE_NUMBER_INT ->
          switch (parser.getNumberType()) {
            case INT -> NODES.numberNode(parser.getIntValue());
            case LONG -> NODES.numberNode(parser.getLongValue());
            default -> NODES.numberNode(parser.getBigIntegerValue());
          };
      default -> TREES.readTree(parser);
    };
  }

  /**
   * The string. Without escapes it is already what Spark wants, and stays where it is in the page.
   */
  UTF8String text() throws IOException {
    int start = (int) parser.currentTokenLocation().getByteOffset() + 1;
    int end = Words.endOfPlain(json, start, json.length);
    while (end < json.length && isSafeBeyondAscii(json[end] & 0xFF)) {
      end = Words.endOfPlain(json, end + 1, json.length);
    }
    return end < json.length && json[end] == '"'
        ? UTF8String.fromBytes(json, start, end - start)
        : JsonText.utf8(parser.getText());
  }

  /**
   * The parser checks that sequences are whole. It lets pass those that are too long, or spell a
   * surrogate or too high a code point, so the bytes that can start those are left to Java.
   */
  private static boolean isSafeBeyondAscii(int b) {
    return b >= 0x80 && b < 0xF0 && b != 0xC0 && b != 0xC1 && b != 0xE0 && b != 0xED;
  }
}
