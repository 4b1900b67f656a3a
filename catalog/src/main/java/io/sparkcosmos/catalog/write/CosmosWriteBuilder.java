package io.sparkcosmos.catalog.write;

import io.sparkcosmos.catalog.codec.RowEncoder;
import io.sparkcosmos.catalog.infer.DateFormCheck;
import io.sparkcosmos.catalog.target.Target;
import org.apache.spark.sql.connector.write.LogicalWriteInfo;
import org.apache.spark.sql.connector.write.Write;
import org.apache.spark.sql.connector.write.WriteBuilder;
import org.apache.spark.sql.types.StructType;

/** Plans an append, refusing on the driver whatever is already known to fail. */
public final class CosmosWriteBuilder implements WriteBuilder {
  private final Target target;
  private final StructType schema;
  private final Runnable afterWrite;

  /**
   * @param afterWrite runs on the driver once documents may have changed, after a failure too
   */
  public CosmosWriteBuilder(Target target, LogicalWriteInfo info, Runnable afterWrite) {
    this.target = target;
    this.schema = info.schema();
    this.afterWrite = afterWrite;
  }

  @Override
  public Write build() {
    var unused = new RowEncoder(target, schema);
    DateFormCheck.check(target, schema);
    return new CosmosWrite(target, schema, afterWrite);
  }
}
