package io.sparkcosmos.catalog.write;

import io.sparkcosmos.catalog.codec.RowLocator;
import io.sparkcosmos.catalog.write.quarantine.RowText;
import io.sparkcosmos.catalog.write.strategy.RowStrategy;
import io.sparkcosmos.catalog.write.strategy.Strategies;
import io.sparkcosmos.core.error.RejectedRowException;
import io.sparkcosmos.writer.Rejection;
import io.sparkcosmos.writer.RowChange;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.connector.write.DataWriter;
import org.apache.spark.sql.connector.write.DataWriterFactory;
import org.jspecify.annotations.Nullable;

/** Turns one task's rows into changes by the write's strategy. */
final class AppendWriter extends RowWriter {
  record Factory(Strategies strategies, WriteTasks tasks) implements DataWriterFactory {
    @Override
    public DataWriter<InternalRow> createWriter(int partitionId, long taskId) {
      return new AppendWriter(strategies, tasks);
    }
  }

  private final Strategies strategies;
  private final RowStrategy strategy;
  private final RowLocator locator;
  private final TaskWriter writer;
  private @Nullable RowText text;

  private AppendWriter(Strategies strategies, WriteTasks tasks) {
    this.strategies = strategies;
    strategy = strategies.compile();
    locator = new RowLocator(strategies.target(), strategies.schema());
    writer = tasks.open();
  }

  @Override
  public void write(InternalRow row) {
    RowChange change;
    try {
      change = strategy.change(row);
    } catch (RejectedRowException rejection) {
      reject(row, String.valueOf(rejection.getMessage()));
      return;
    }
    writer.write(change);
  }

  private void reject(InternalRow row, String reason) {
    if (text == null) {
      text = new RowText(strategies.schema(), strategies.target().zone());
    }
    writer.reject(
        new Rejection(locator.findId(row), locator.findKey(row), text.of(row), reason, false));
  }

  @Override
  protected TaskWriter writer() {
    return writer;
  }
}
