package io.sparkcosmos.catalog.codec;

import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.Metadata;
import org.apache.spark.sql.types.MetadataBuilder;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;

/**
 * Marks in a table's schema what an UPDATE, DELETE or MERGE reads. Spark scans the other columns
 * too, but their values decide nothing, so one that does not fit must not block its own repair.
 */
public final class ColumnUse {
  private static final String IS_READ = "cosmos.isRead";

  private ColumnUse() {}

  /** Only a field that neither holds nor lies within any of the paths is marked as unread. */
  public static StructType mark(StructType struct, Set<List<String>> read) {
    return new StructType(
        Arrays.stream(struct.fields()).map(field -> mark(field, read)).toArray(StructField[]::new));
  }

  private static StructField mark(StructField field, Set<List<String>> read) {
    Set<List<String>> below =
        read.stream()
            .filter(path -> path.get(0).equalsIgnoreCase(field.name()))
            .map(path -> path.subList(1, path.size()))
            .collect(Collectors.toSet());
    DataType type =
        field.dataType() instanceof StructType struct && !below.contains(List.<String>of())
            ? mark(struct, below)
            : field.dataType();
    MetadataBuilder metadata = new MetadataBuilder().withMetadata(field.metadata());
    return new StructField(
        field.name(),
        type,
        field.nullable(),
        metadata.putBoolean(IS_READ, !below.isEmpty()).build());
  }

  static boolean isRead(Place place) {
    return isMarked(place, true);
  }

  static boolean isUnread(Place place) {
    Place parent = place.parent();
    return isMarked(place, false) || (parent != null && isUnread(parent));
  }

  private static boolean isMarked(Place place, boolean read) {
    Metadata metadata = place.field().metadata();
    return metadata.contains(IS_READ) && metadata.getBoolean(IS_READ) == read;
  }
}
