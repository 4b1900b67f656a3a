package io.sparkcosmos.benchmark.rival;

import java.io.IOException;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.connector.write.DataWriter;
import org.apache.spark.sql.connector.write.WriterCommitMessage;

/** A task's writer that has nothing to undo. */
abstract class RowSink implements DataWriter<InternalRow> {
  private record Done() implements WriterCommitMessage {}

  /** Waits until every row is stored. */
  abstract void finish() throws IOException;

  @Override
  public final WriterCommitMessage commit() throws IOException {
    finish();
    return new Done();
  }

  @Override
  public final void abort() {}

  @Override
  public final void close() {}
}
