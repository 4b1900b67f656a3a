package io.sparkcosmos.catalog.codec;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import com.fasterxml.jackson.databind.node.TextNode;
import io.sparkcosmos.core.json.Json;
import java.io.IOException;
import java.util.Arrays;
import java.util.List;

/**
 * Where some top-level properties lie in a document's bytes. The id and key are read back from
 * there, so they cannot differ from what is sent, whichever kind of column they came from.
 */
final class Spans {
  static final Spans NONE = new Spans(List.of(), new DocumentBuffer());

  private final List<String> names;
  private final DocumentBuffer buffer;
  private final int[] starts;
  private final int[] ends;

  Spans(List<String> names, DocumentBuffer buffer) {
    this.names = names;
    this.buffer = buffer;
    starts = new int[names.size()];
    ends = new int[names.size()];
  }

  /** Negative for a name that is not watched, which the methods below then ignore. */
  int indexOf(String name) {
    return names.indexOf(name);
  }

  void clear() {
    Arrays.fill(ends, 0);
  }

  /** Follows the name. The generator writes the colon only with the value. */
  void open(int span, JsonGenerator out) {
    if (span >= 0) {
      starts[span] = buffer.position(out) + 1;
    }
  }

  void close(int span, JsonGenerator out) {
    if (span >= 0) {
      ends[span] = buffer.position(out);
    }
  }

  /** The property's value in the finished document, or a missing node. */
  JsonNode read(int span, byte[] json) throws IOException {
    int start = starts[span];
    int end = ends[span];
    if (end == 0) {
      return MissingNode.getInstance();
    }
    if (json[start] == '"') {
      String text = new String(json, start + 1, end - start - 2, UTF_8);
      if (text.indexOf('\\') < 0) {
        return TextNode.valueOf(text);
      }
    }
    return Json.MAPPER.readTree(json, start, end - start);
  }
}
