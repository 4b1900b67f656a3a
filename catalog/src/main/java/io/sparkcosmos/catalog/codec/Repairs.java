package io.sparkcosmos.catalog.codec;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import io.sparkcosmos.core.json.Numbers;
import java.math.BigDecimal;
import org.apache.spark.sql.catalyst.expressions.Cast;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.DecimalType;
import org.apache.spark.sql.types.FloatType;
import org.apache.spark.sql.types.IntegralType;
import org.apache.spark.sql.types.MapType;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.sql.types.UserDefinedType;
import org.apache.spark.unsafe.types.UTF8String;

/** The ALTER TABLE statements that make a stored value fit. They run on stock Spark as they are. */
final class Repairs {
  private Repairs() {}

  /** A type that takes both this value and those that {@code type} takes. */
  static DataType widen(DataType type, JsonNode value) {
    if (type instanceof IntegralType && NumberReaders.whole(value) != null) {
      return DataTypes.LongType;
    }
    if (type instanceof DecimalType decimal && Numbers.isFinite(value)) {
      BigDecimal number = Numbers.value(value).stripTrailingZeros();
      int scale = Math.max(decimal.scale(), number.scale());
      int digits =
          Math.max(decimal.precision() - decimal.scale(), number.precision() - number.scale());
      return digits + scale <= DecimalType.MAX_PRECISION()
          ? DataTypes.createDecimalType(digits + scale, scale)
          : DataTypes.StringType;
    }
    boolean widensToDouble = type instanceof IntegralType || type instanceof FloatType;
    return widensToDouble && Numbers.fitsDouble(value)
        ? DataTypes.DoubleType
        : DataTypes.StringType;
  }

  static String retype(String table, Place place, DataType type) {
    if (Cast.canUpCast(place.field().dataType(), type) && isAddressable(place)) {
      return "ALTER TABLE " + table + " ALTER COLUMN " + place.sql() + " TYPE " + type.sql() + ";";
    }
    return replace(table, place, copy(place.field(), place.field().name(), type));
  }

  static String respell(String table, Place place, String name) {
    return replace(table, place, copy(place.field(), name, place.field().dataType()));
  }

  static String allowNull(String table, Place place) {
    StructField field = place.field();
    return place.isField() && isAddressable(place)
        ? "ALTER TABLE " + table + " ALTER COLUMN " + place.sql() + " DROP NOT NULL;"
        : replace(table, place, copy(field, field.name(), field.dataType()));
  }

  /** ALTER TABLE cannot reach into a user-defined type. */
  private static boolean isAddressable(Place place) {
    Place parent = place.parent();
    return parent == null
        || (!(parent.field().dataType() instanceof UserDefinedType<?>) && isAddressable(parent));
  }

  /** Drops and adds the nearest field that can be dropped, which a struct's only one cannot. */
  private static String replace(String table, Place place, StructField with) {
    Place parent = requireNonNull(place.parent());
    if (parent.type() instanceof StructType struct
        && (parent.isRoot() || (struct.size() > 1 && isAddressable(place)))) {
      int index = struct.fieldIndex(place.field().name());
      String alter = "ALTER TABLE " + table;
      return (alter + " DROP COLUMN " + place.sql() + "; ")
          + (alter + " ADD COLUMN " + parent.child(with).sql() + " " + with.dataType().sql())
          + (with.getComment().isEmpty() ? "" : " COMMENT " + literal(with.getComment().get()))
          + (index == 0 ? " FIRST" : " AFTER " + parent.child(struct.fields()[index - 1]).sqlName())
          + ";";
    }
    StructField outer = parent.field();
    return replace(table, parent, copy(outer, outer.name(), holding(parent.type(), place, with)));
  }

  private static DataType holding(DataType container, Place place, StructField with) {
    if (container instanceof StructType struct) {
      StructField[] fields = struct.fields().clone();
      fields[struct.fieldIndex(place.field().name())] = with;
      return new StructType(fields);
    }
    return container instanceof MapType map
        ? DataTypes.createMapType(map.keyType(), with.dataType())
        : DataTypes.createArrayType(with.dataType());
  }

  private static StructField copy(StructField field, String name, DataType type) {
    return new StructField(name, type, true, field.metadata());
  }

  private static String literal(String text) {
    return new Literal(UTF8String.fromString(text), DataTypes.StringType).sql();
  }
}
