package io.sparkcosmos.core.azure;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectReader;
import com.fasterxml.jackson.databind.node.MissingNode;
import io.sparkcosmos.core.client.Status;
import io.sparkcosmos.core.json.Json;
import java.io.IOException;
import java.io.InputStream;
import java.time.Duration;
import java.util.AbstractList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * What became of a request: the service's answer, or a stand-in for the lack of one.
 *
 * @param headers by lower-case name
 */
record Reply(Status status, Map<String, String> headers, JsonNode body, long bytes) {
  // The SDK's own codes for failures that it notices itself.
  static final Status UNREACHABLE = new Status(503, 10001);
  static final Status TIMED_OUT = new Status(408, 10002);
  static final int UNREADABLE = 21011;

  /** Keeping either of two values of one property could give a wrong answer. */
  private static final ObjectReader READER =
      Json.MAPPER.reader().with(DeserializationFeature.FAIL_ON_READING_DUP_TREE_KEY);

  static Reply parse(
      int code,
      Map<String, String> headers,
      InputStream content,
      int bytes,
      boolean isRead,
      boolean allowsDuplicates) {
    Status status = new Status(code, (int) number(headers, Headers.SUBSTATUS));
    try {
      ObjectReader reader =
          allowsDuplicates
              ? Json.MAPPER.reader().without(DeserializationFeature.FAIL_ON_READING_DUP_TREE_KEY)
              : READER;
      return new Reply(status, headers, reader.readTree(content), bytes);
    } catch (IOException e) {
      // A proxy's error page need not be JSON, and its status stands all the same.
      if (!status.isSuccess()) {
        return new Reply(status, headers, MissingNode.getInstance(), bytes);
      }
      return unreadable(
          isRead,
          headers,
          e instanceof JsonProcessingException json ? json.getOriginalMessage() : e.toString());
    }
  }

  /** A write whose reply makes no sense is in doubt; a read would only get the same again. */
  static Reply unreadable(boolean isRead, Map<String, String> headers, String reason) {
    return failed(
        new Status(isRead ? 400 : 500, UNREADABLE), headers, "the reply is unreadable: " + reason);
  }

  static Reply failed(Status status, Map<String, String> headers, @Nullable String message) {
    return new Reply(status, headers, Json.MAPPER.createObjectNode().put("message", message), 0);
  }

  @Nullable String header(String name) {
    String value = headers.get(name);
    return value == null || value.isEmpty() ? null : value;
  }

  double charge() {
    return number(headers, Headers.CHARGE);
  }

  Duration retryAfter() {
    return Duration.ofMillis((long) Math.ceil(number(headers, Headers.RETRY_AFTER)));
  }

  private static double number(Map<String, String> headers, String name) {
    String text = headers.get(name);
    return text == null || text.isEmpty() ? 0 : Double.parseDouble(text);
  }

  /** This reply if it is a success; {@code action} completes "Cannot …" if not. */
  Reply orThrow(String action) {
    if (!status.isSuccess()) {
      throw Failures.of(action, this);
    }
    return this;
  }

  /** The array that a page must hold: taking its absence for "no results" would lose rows. */
  List<JsonNode> items(String member, String action) {
    JsonNode array = orThrow(action).body().path(member);
    if (!array.isArray()) {
      throw Failures.of(action, unreadable(true, headers, "it has no " + member));
    }
    return new AbstractList<>() {
      @Override
      public JsonNode get(int index) {
        return array.get(Objects.checkIndex(index, array.size()));
      }

      @Override
      public int size() {
        return array.size();
      }
    };
  }
}
