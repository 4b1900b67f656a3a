package io.sparkcosmos.core.client;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectReader;
import io.sparkcosmos.core.json.PageParsers;
import java.io.IOException;
import java.util.Iterator;
import java.util.NoSuchElementException;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The results of a page as they came, each parsed when it is taken. For use by one thread. */
public final class UnparsedResults implements Iterator<JsonNode> {
  private static final String MEMBER = "Documents";
  private static final int ARRAY_DEPTH = 2;
  private static final int NOT_DECLINED = -1;

  private final byte[] json;
  private final ObjectReader trees;
  private final Function<IOException, ServiceException> unreadable;
  private @Nullable JsonParser parser;
  private boolean atResult;
  private boolean ended;
  private int declinedAt = NOT_DECLINED;

  public UnparsedResults(
      byte[] json, ObjectReader trees, Function<IOException, ServiceException> unreadable) {
    this.json = json;
    this.trees = trees.without(DeserializationFeature.FAIL_ON_TRAILING_TOKENS);
    this.unreadable = unreadable;
  }

  @Override
  public boolean hasNext() {
    try {
      if (!atResult && !ended) {
        atResult = parser().nextToken() != JsonToken.END_ARRAY;
        if (!atResult) {
          finish(parser());
        }
      }
      return atResult;
    } catch (IOException e) {
      throw unreadable.apply(e);
    }
  }

  /** Takes the next result if it is an object that the reader does not decline. */
  boolean tryNext(TokenReader reader) {
    if (!hasNext() || parser == null || !parser.isExpectedStartObjectToken()) {
      return false;
    }
    int start = (int) parser.currentTokenLocation().getByteOffset();
    try {
      reader.read(parser, json);
      atResult = false;
      return true;
    } catch (IOException declined) {
      declinedAt = start; // If the JSON is at fault, its tree will say so.
      return false;
    }
  }

  @Override
  public JsonNode next() {
    if (!hasNext()) {
      throw new NoSuchElementException();
    }
    atResult = false;
    try {
      return declinedAt == NOT_DECLINED ? trees.readTree(parser()) : declined();
    } catch (IOException e) {
      throw unreadable.apply(e);
    }
  }

  private JsonNode declined() throws IOException {
    JsonNode tree = trees.readTree(json, declinedAt, json.length - declinedAt);
    declinedAt = NOT_DECLINED;
    while (parser().getParsingContext().getNestingDepth() > ARRAY_DEPTH) {
      parser().nextToken();
    }
    return tree;
  }

  private JsonParser parser() throws IOException {
    if (parser == null) {
      JsonParser opened = PageParsers.open(json);
      // Taking the array's absence for "no results" would lose rows.
      if (opened.nextToken() != JsonToken.START_OBJECT || !skipToResults(opened)) {
        throw new IOException("it has no " + MEMBER);
      }
      parser = opened;
    }
    return parser;
  }

  private static boolean skipToResults(JsonParser page) throws IOException {
    for (String name = page.nextFieldName(); name != null; name = page.nextFieldName()) {
      if (page.nextToken() == JsonToken.START_ARRAY && name.equals(MEMBER)) {
        return true;
      }
      page.skipChildren();
    }
    return false;
  }

  private void finish(JsonParser page) throws IOException {
    ended = true;
    try (page) {
      if (skipToResults(page) || page.nextToken() != null) {
        throw new IOException("it goes on after its " + MEMBER);
      }
    }
  }
}
