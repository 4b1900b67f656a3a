package io.sparkcosmos.catalog.codec;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import io.sparkcosmos.catalog.codec.Finders.Finder;
import io.sparkcosmos.catalog.target.Target;
import io.sparkcosmos.core.error.ConnectorException;
import io.sparkcosmos.core.error.RejectedRowException;
import io.sparkcosmos.core.json.Json;
import io.sparkcosmos.core.key.KeyDefinition;
import io.sparkcosmos.core.key.KeyPath;
import io.sparkcosmos.core.key.KeyValue;
import io.sparkcosmos.core.key.PartitionKey;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;

/**
 * Finds the document that a row means, without encoding the rest of the row. It accepts any id and
 * key that a stored document may have. Used by one thread.
 */
public final class RowLocator {
  private final Target target;
  private final List<KeyPath> keyPaths;
  private final KeyRules keyRules;
  private final List<RawBody> bodies;
  private final Finder<InternalRow> id;
  private final List<Finder<InternalRow>> levels;
  private final int etagOrdinal;

  /** Throws a {@link ConnectorException} for a schema whose rows can name no document. */
  public RowLocator(Target target, StructType schema) {
    this(target, schema, true);
  }

  private RowLocator(Target target, StructType schema, boolean needsAddress) {
    this.target = target;
    keyPaths = target.container().key().paths();
    keyRules = new KeyRules(target);
    Finders finders = new Finders(target.options());
    Place root = Place.root(target.container().key(), schema);
    try {
      if (needsAddress) {
        IdRules.check(root);
        keyPaths.forEach(path -> keyRules.check(root, path));
      }
      bodies = RawBody.allOf(root);
      id = finders.inStruct(root, KeyPath.ID.segments());
      levels = keyPaths.stream().map(path -> finders.inStruct(root, path.segments())).toList();
      etagOrdinal = etagOrdinal(root);
    } catch (ConnectorException e) {
      throw new ConnectorException("Cannot write to " + target + ". " + e.getMessage());
    }
  }

  /** A locator for rows that need not have columns for the id and key. */
  public static RowLocator ofAnyColumns(Target target, StructType schema) {
    return new RowLocator(target, schema, false);
  }

  /** The id or level of the key in which two rows differ. A column shows null and absent alike. */
  public Optional<KeyPath> firstDifference(InternalRow one, InternalRow other) {
    if (differ(id, one, other)) {
      return Optional.of(KeyPath.ID);
    }
    return IntStream.range(0, levels.size())
        .filter(i -> differ(levels.get(i), one, other))
        .mapToObj(keyPaths::get)
        .findFirst();
  }

  private static boolean differ(Finder<InternalRow> finder, InternalRow one, InternalRow other) {
    return !shown(peek(finder, one)).equals(shown(peek(finder, other)));
  }

  private static KeyValue shown(JsonNode value) {
    return value.isNull() ? KeyValue.Constant.ABSENT : KeyValue.of(value);
  }

  /** The positions of the columns that the id and key can come from. */
  public static List<Integer> columns(KeyDefinition key, StructType schema) {
    List<Place> columns = Place.root(key, schema).children();
    List<String> keyNames = PropertyNames.keyNames(key, List.of());
    return IntStream.range(0, columns.size())
        .filter(
            i ->
                columns.get(i).isBody()
                    || columns.get(i).isColumn(PropertyNames.ID)
                    || keyNames.contains(columns.get(i).property()))
        .boxed()
        .toList();
  }

  /** Whether any row of this schema could carry an ETag. */
  public boolean hasEtags() {
    return etagOrdinal >= 0 || !bodies.isEmpty();
  }

  /** Throws a {@link RejectedRowException} for a row that names no document. */
  public String id(InternalRow row) {
    try {
      return IdRules.checkStored(id.find(row));
    } catch (Refusal | IOException e) {
      throw rejection(row, e);
    }
  }

  /** Throws a {@link RejectedRowException} for a row that names no partition. */
  public PartitionKey key(InternalRow row) {
    try {
      return readKey(row);
    } catch (Refusal | IOException e) {
      throw rejection(row, e);
    }
  }

  /** The key of a row that may be faulty, or null if the key itself is. */
  public @Nullable PartitionKey findKey(InternalRow row) {
    try {
      return readKey(row);
    } catch (Refusal | IOException e) {
      return null;
    }
  }

  /** The id of a row that may be faulty, or null if it has no text for one. */
  public @Nullable String findId(InternalRow row) {
    return peek(id, row).textValue();
  }

  /** The row's {@code _etag} column, else the ETag in its raw body, else null. */
  public @Nullable String etag(InternalRow row) {
    try {
      String etag = null;
      RawBody body = RawBody.firstIn(bodies, row);
      if (etagOrdinal >= 0 && !row.isNullAt(etagOrdinal)) {
        etag = row.getUTF8String(etagOrdinal).toString();
      } else if (body != null) {
        etag = body.find(row, PropertyNames.ETAG).textValue();
      }
      if (etag != null && (etag.isBlank() || etag.equals("*"))) {
        throw new Refusal("its _etag is '" + etag + "', which guards nothing. Give the real one.");
      }
      return etag;
    } catch (Refusal | IOException e) {
      throw rejection(row, e);
    }
  }

  /** A new document with nothing but this id and key, which must be fit for one. */
  public ObjectNode newDocument(String id, PartitionKey key) {
    ObjectNode document = Json.MAPPER.createObjectNode();
    try {
      document.put(PropertyNames.ID, IdRules.check(TextNode.valueOf(id)));
      for (int i = 0; i < keyPaths.size(); i++) {
        KeyValue level = key.levels().get(i);
        if (level != KeyValue.Constant.ABSENT) {
          List<String> path = keyPaths.get(i).segments();
          ObjectNode parent = document;
          for (String segment : path.subList(0, path.size() - 1)) {
            parent = parent.withObjectProperty(segment);
          }
          KeyValue checked = keyRules.check(keyPaths.get(i), level.toJson(), true);
          parent.set(path.get(path.size() - 1), checked.toJson());
        }
      }
      return document;
    } catch (Refusal e) {
      throw rejection(id, key, RowEncoder.reason(e));
    }
  }

  /** The error for a row whose id and key have been read. */
  public RejectedRowException rejection(String id, PartitionKey key, String reason) {
    return RowEncoder.rejection(
        target, JsonText.brief(TextNode.valueOf(id)), JsonText.brief(key.toString()), reason);
  }

  /** The error for a row, which names it by as much of its id and key as can be read. */
  public RejectedRowException rejection(InternalRow row, String reason) {
    String key =
        levels.stream()
            .map(level -> JsonText.brief(peek(level, row)))
            .collect(joining(",", "[", "]"));
    return RowEncoder.rejection(target, JsonText.brief(peek(id, row)), key, reason);
  }

  RejectedRowException rejection(InternalRow row, Exception cause) {
    return rejection(row, RowEncoder.reason(cause));
  }

  private PartitionKey readKey(InternalRow row) throws IOException {
    RawBody body = RawBody.firstIn(bodies, row);
    KeyValue[] values = new KeyValue[levels.size()];
    for (int i = 0; i < values.length; i++) {
      JsonNode value = levels.get(i).find(row);
      if (value.isMissingNode() && body != null) {
        KeyRules.checkSpelling(keyPaths.get(i), body.tree(row));
      }
      values[i] = keyRules.checkStored(keyPaths.get(i), value, body != null);
    }
    return PartitionKey.of(values);
  }

  private static JsonNode peek(Finder<InternalRow> finder, InternalRow row) {
    try {
      return finder.find(row);
    } catch (Refusal | IOException e) {
      return MissingNode.getInstance();
    }
  }

  private static int etagOrdinal(Place root) {
    List<Place> columns = root.children();
    for (int i = 0; i < columns.size(); i++) {
      DataType type = columns.get(i).type();
      if (columns.get(i).isColumn(PropertyNames.ETAG) && Place.isText(type)) {
        return i;
      }
    }
    return -1;
  }
}
