package io.sparkcosmos.catalog.infer;

import io.sparkcosmos.catalog.codec.PropertyNames;
import io.sparkcosmos.catalog.target.Target;
import io.sparkcosmos.core.option.InferenceOptions;
import java.util.List;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructType;

/** Gives a container without declared columns its schema. */
public final class SchemaSampler {
  private SchemaSampler() {}

  /** An empty container has only its id and key columns. */
  public static StructType infer(Target target) {
    if (!target.options().get(InferenceOptions.ENABLED)) {
      return new StructType()
          .add(PropertyNames.RAW_BODY, DataTypes.StringType)
          .add(PropertyNames.ID, DataTypes.StringType)
          .add(PropertyNames.TIMESTAMP, DataTypes.LongType);
    }
    int size = target.options().get(InferenceOptions.SAMPLING_SIZE);
    List<Shape> shapes = new Sampler(target.client(), "*").draw(size, Shape::new, Shape::add);
    return new SchemaBuilder(target).build(Shape.union(shapes));
  }
}
