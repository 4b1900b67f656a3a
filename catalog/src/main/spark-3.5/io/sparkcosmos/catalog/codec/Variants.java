package io.sparkcosmos.catalog.codec;

import org.apache.spark.sql.types.DataType;

/** The VARIANT type, which Spark 3.5 lacks. */
@SuppressWarnings("DoNotCallSuggester") // Shared code calls them, but only for a VARIANT.
public final class Variants {
  private Variants() {}

  public static boolean isVariant(DataType type) {
    return false;
  }

  static ValueReader reader(Place place) {
    throw place.unsupported();
  }

  static ValueWriter writer(ValueWriters writers, Place place) {
    throw place.unsupported();
  }
}
