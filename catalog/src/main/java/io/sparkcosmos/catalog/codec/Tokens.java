package io.sparkcosmos.catalog.codec;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectReader;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import io.sparkcosmos.core.json.Json;
import java.io.IOException;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import org.apache.spark.unsafe.types.UTF8String;

/**
 * A parser that stands on a value, and the bytes that it reads. Reading from tokens takes only the
 * documents in which all is well. It declines the others, and their trees decide what they mean.
 */
final class Tokens {
  private static final ObjectReader TREES =
      Json.WITHOUT_DUPLICATES.without(DeserializationFeature.FAIL_ON_TRAILING_TOKENS);
  private static final JsonNodeFactory NODES = JsonNodeFactory.instance;
  private static final VarHandle WORDS =
      MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);
  private static final long EACH_BYTE = 0x0101_0101_0101_0101L;
  private static final long HIGH_BITS = 0x80 * EACH_BYTE;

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

  /** The string. Plain ASCII is already what Spark wants, and stays where it is in the page. */
  UTF8String text() throws IOException {
    int start = (int) parser.currentTokenLocation().getByteOffset() + 1;
    for (int at = start; at <= json.length - Long.BYTES; at += Long.BYTES) {
      long word = (long) WORDS.get(json, at);
      long stops = (matches(word, '"') | matches(word, '\\') | word) & HIGH_BITS;
      if (stops != 0) {
        int end = at + Long.numberOfTrailingZeros(stops) / Byte.SIZE;
        if (json[end] == '"') {
          return UTF8String.fromBytes(json, start, end - start);
        }
        break;
      }
    }
    return JsonText.utf8(parser.getText());
  }

  /** Sets the high bit of the first byte that equals {@code c}, and of no byte before that. */
  private static long matches(long word, char c) {
    long zeroed = word ^ (c * EACH_BYTE);
    return (zeroed - EACH_BYTE) & ~zeroed;
  }
}
