package io.sparkcosmos.catalog.write;

import java.io.IOException;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.connector.metric.CustomTaskMetric;
import org.apache.spark.sql.connector.write.DataWriter;
import org.apache.spark.sql.connector.write.WriterCommitMessage;

/** What all of Spark's writers for a container share: they end as their task's writer does. */
public abstract class RowWriter implements DataWriter<InternalRow> {
  protected abstract TaskWriter writer();

  @Override
  public final WriterCommitMessage commit() {
    return writer().commit();
  }

  @Override
  public final CustomTaskMetric[] currentMetricsValues() {
    return writer().metrics();
  }

  @Override
  public final void abort() throws IOException {
    writer().abort();
  }

  @Override
  public final void close() {
    writer().close();
  }
}
