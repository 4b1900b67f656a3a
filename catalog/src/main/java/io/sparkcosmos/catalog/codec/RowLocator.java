package io.sparkcosmos.catalog.codec;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import com.fasterxml.jackson.databind.node.NullNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import io.sparkcosmos.catalog.target.Target;
import io.sparkcosmos.core.error.ConnectorException;
import io.sparkcosmos.core.error.RejectedRowException;
import io.sparkcosmos.core.json.Json;
import io.sparkcosmos.core.key.KeyDefinition;
import io.sparkcosmos.core.key.KeyPath;
import io.sparkcosmos.core.key.KeyValue;
import io.sparkcosmos.core.key.PartitionKey;
import io.sparkcosmos.core.option.ValueOptions;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.SpecializedGetters;
import org.apache.spark.sql.catalyst.util.MapData;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.MapType;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.unsafe.types.UTF8String;
import org.jspecify.annotations.Nullable;

/**
 * Finds the document that a row means, without encoding the rest of the row. It accepts any id and
 * key that a stored document may have. Used by one thread.
 */
public final class RowLocator {
  /** The value at one path below a row, struct or map. */
  private interface Finder<T> {
    JsonNode find(T holder) throws IOException;
  }

  /** The value at one path below a field or map entry that is not NULL. */
  private interface Descent {
    JsonNode find(SpecializedGetters row, int ordinal) throws IOException;
  }

  private final Target target;
  private final List<KeyPath> keyPaths;
  private final KeyRules keyRules;
  private final ValueWriters writers;
  private final DocumentBuffer buffer = new DocumentBuffer();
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
    writers = new ValueWriters(target.options());
    Place root = Place.root(target.container().key(), schema);
    try {
      if (needsAddress) {
        IdRules.check(root);
        keyPaths.forEach(path -> keyRules.check(root, path));
      }
      bodies = RawBody.allOf(root);
      id = inStruct(root, KeyPath.ID.segments());
      levels = keyPaths.stream().map(path -> inStruct(root, path.segments())).toList();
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

  private Finder<InternalRow> inStruct(Place struct, List<String> path) {
    List<RawBody> own = RawBody.allOf(struct);
    List<String> rest = path.subList(1, path.size());
    KeyPath below = new KeyPath(rest);
    List<Place> fields = struct.children();
    int ordinal = fields.stream().map(Place::property).toList().indexOf(path.get(0));
    Descent field =
        ordinal < 0 ? (row, i) -> MissingNode.getInstance() : orNull(fields.get(ordinal), rest);
    return row -> {
      RawBody body = RawBody.firstIn(own, row);
      return body != null ? below.find(body.find(row, path.get(0))) : field.find(row, ordinal);
    };
  }

  private Finder<MapData> inMap(Place map, List<String> path) {
    UTF8String name = UTF8String.fromString(path.get(0));
    Descent entry = orNull(map.entry(path.get(0)), path.subList(1, path.size()));
    return data -> {
      for (int i = 0; i < data.numElements(); i++) {
        if (name.equals(data.keyArray().getUTF8String(i))) {
          return entry.find(data.valueArray(), i);
        }
      }
      return MissingNode.getInstance();
    };
  }

  private Descent orNull(Place place, List<String> rest) {
    boolean isAbsent =
        !rest.isEmpty()
            || target.options().get(ValueOptions.NULL_KEY) == ValueOptions.NullKey.ABSENT;
    JsonNode unset = isAbsent ? MissingNode.getInstance() : NullNode.getInstance();
    Descent present = descent(place, rest);
    return (row, i) -> row.isNullAt(i) ? unset : present.find(row, i);
  }

  private Descent descent(Place place, List<String> rest) {
    if (rest.isEmpty() && Place.isText(place.type())) {
      TextWriter text = new TextWriter(place);
      return (row, i) -> TextNode.valueOf(text.decode(row.getUTF8String(i)));
    } else if (rest.isEmpty() || Variants.isVariant(place.type())) {
      Member member = writers.keyMember(place);
      KeyPath below = new KeyPath(rest);
      return (row, i) -> {
        member.write(row, i, buffer.start());
        return below.find(Json.MAPPER.readTree(buffer.finish()));
      };
    } else if (place.type() instanceof StructType struct) {
      Finder<InternalRow> fields = inStruct(place, rest);
      return (row, i) -> fields.find(row.getStruct(i, struct.size()));
    } else if (place.type() instanceof MapType map && Place.isText(map.keyType())) {
      Finder<MapData> entries = inMap(place, rest);
      return (row, i) -> entries.find(row.getMap(i));
    }
    return (row, i) -> MissingNode.getInstance();
  }
}
