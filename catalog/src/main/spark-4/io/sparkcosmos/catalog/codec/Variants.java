package io.sparkcosmos.catalog.codec;

import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.VariantType;

/** The VARIANT type, which holds any JSON value. SQL's NULL stands for an absent property. */
public final class Variants {
  private Variants() {}

  public static boolean isVariant(DataType type) {
    return type instanceof VariantType;
  }

  static ValueReader reader(Place place) {
    return new VariantReader();
  }

  static ValueWriter writer(ValueWriters writers, Place place) {
    return new VariantWriter(writers, place);
  }
}
