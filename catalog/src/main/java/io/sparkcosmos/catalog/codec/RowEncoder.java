package io.sparkcosmos.catalog.codec;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.core.exc.StreamConstraintsException;
import com.fasterxml.jackson.databind.JsonNode;
import io.sparkcosmos.catalog.target.Target;
import io.sparkcosmos.core.client.Document;
import io.sparkcosmos.core.error.ConnectorException;
import io.sparkcosmos.core.error.RejectedRowException;
import io.sparkcosmos.core.json.Json;
import io.sparkcosmos.core.key.KeyDefinition;
import io.sparkcosmos.core.key.KeyPath;
import io.sparkcosmos.core.key.KeyValue;
import io.sparkcosmos.core.key.PartitionKey;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.types.StructType;

/** Turns rows into checked documents. Compiled once per schema and task, and used by one thread. */
public final class RowEncoder {
  private static final int ID_SPAN = 0;

  private final Target target;
  private final List<KeyPath> keyPaths;
  private final KeyRules keyRules;
  private final DocumentBuffer buffer = new DocumentBuffer();
  private final Spans spans;
  private final StructWriter writer;

  /** Throws a {@link ConnectorException} for a schema that cannot be written. */
  public RowEncoder(Target target, StructType schema) {
    this.target = target;
    KeyDefinition key = target.container().key();
    keyPaths = key.paths();
    keyRules = new KeyRules(target);
    List<String> watched = new ArrayList<>(List.of(PropertyNames.ID));
    watched.addAll(PropertyNames.keyNames(key, List.of()));
    spans = new Spans(watched, buffer);
    Place root = Place.root(key, schema);
    try {
      writer = new StructWriter(new ValueWriters(target.options()), root, spans);
      IdRules.check(root);
      keyPaths.forEach(path -> keyRules.check(root, path));
    } catch (ConnectorException e) {
      throw new ConnectorException("Cannot write to " + target + ". " + e.getMessage());
    }
  }

  /** Throws a {@link RejectedRowException} for a row that cannot be stored as it is. */
  public Document encode(InternalRow row) {
    return encode(row, false);
  }

  /** Encodes the new content of a document that exists, whatever id and key it was given. */
  public Document encodeReplacement(InternalRow row) {
    return encode(row, true);
  }

  private Document encode(InternalRow row, boolean exists) {
    try {
      spans.clear();
      writer.write(row, buffer.start());
      byte[] json = buffer.finish();
      JsonNode id = spans.read(ID_SPAN, json);
      return new Document(
          exists ? IdRules.checkStored(id) : IdRules.check(id),
          keyOf(json, writer.bodyOf(row) != null, exists),
          json);
    } catch (Refusal | IOException e) {
      throw rejection(row, reason(e));
    }
  }

  static String reason(Exception failure) {
    if (failure instanceof StreamConstraintsException) {
      return "its JSON nests more than "
          + DocumentBuffer.MAX_DEPTH
          + " levels deep, or has a name or value of absurd length. Store that part as text.";
    }
    return String.valueOf(failure.getMessage());
  }

  private PartitionKey keyOf(byte[] json, boolean isRaw, boolean exists) throws IOException {
    KeyValue[] levels = new KeyValue[keyPaths.size()];
    for (int i = 0; i < levels.length; i++) {
      KeyPath path = keyPaths.get(i);
      JsonNode top = spans.read(spans.indexOf(path.segments().get(0)), json);
      JsonNode value = within(top, path);
      if (value.isMissingNode() && isRaw) {
        KeyRules.checkSpelling(path, Json.MAPPER.readTree(json));
      }
      levels[i] =
          exists ? keyRules.checkStored(path, value, isRaw) : keyRules.check(path, value, isRaw);
    }
    return PartitionKey.of(levels);
  }

  /** The value at the path, given the value of its first segment. */
  private static JsonNode within(JsonNode top, KeyPath path) {
    JsonNode node = top;
    for (int i = 1; i < path.segments().size(); i++) {
      node = node.path(path.segments().get(i));
    }
    return node;
  }

  private RejectedRowException rejection(InternalRow row, String reason) {
    String key =
        keyPaths.stream()
            .map(path -> JsonText.brief(within(writer.peek(row, path.segments().get(0)), path)))
            .collect(joining(",", "[", "]"));
    String id = JsonText.brief(writer.peek(row, PropertyNames.ID));
    return rejection(target, id, key, reason);
  }

  static RejectedRowException rejection(Target target, String id, String key, String reason) {
    return new RejectedRowException(
        "Cannot write the row with id " + id + " and key " + key + " to " + target + ": " + reason);
  }
}
