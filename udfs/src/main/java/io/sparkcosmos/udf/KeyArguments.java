package io.sparkcosmos.udf;

import io.sparkcosmos.core.key.KeyDefinition;
import io.sparkcosmos.core.key.KeyValue;
import io.sparkcosmos.core.key.PartitionKey;
import java.io.Serializable;
import java.util.Arrays;
import java.util.List;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.unsafe.types.UTF8String;
import org.jspecify.annotations.Nullable;

/** Reads a call's trailing arguments: a key definition, then one value per level. */
final class KeyArguments implements Serializable {
  private final DataType[] types;
  private final int definitionAt;
  private final LastDefinition lastDefinition = new LastDefinition();

  KeyArguments(List<DataType> types, int definitionAt) {
    this.types = types.toArray(DataType[]::new);
    this.definitionAt = definitionAt;
  }

  DataType[] types() {
    return types.clone();
  }

  KeyDefinition definition(InternalRow row) {
    return definition(row.isNullAt(definitionAt) ? null : row.getUTF8String(definitionAt));
  }

  KeyDefinition definition(@Nullable UTF8String text) {
    return lastDefinition.parse(text);
  }

  PartitionKey key(InternalRow row) {
    KeyValue[] levels = new KeyValue[types.length - definitionAt - 1];
    for (int level = 0; level < levels.length; level++) {
      int at = definitionAt + 1 + level;
      levels[level] = KeyValues.of(row.isNullAt(at) ? null : row.get(at, types[at]));
    }
    return PartitionKey.of(levels);
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof KeyArguments that
        && definitionAt == that.definitionAt
        && Arrays.equals(types, that.types);
  }

  @Override
  public int hashCode() {
    return Arrays.hashCode(types);
  }
}
