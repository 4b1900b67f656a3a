package io.sparkcosmos.catalog.write;

import org.apache.spark.sql.connector.write.BatchWrite;
import org.apache.spark.sql.connector.write.WriterCommitMessage;

/** A batch write that ends as its job does. */
public interface JobWrite extends BatchWrite {
  WriteJob job();

  /** Refusing a second attempt its commit would undo none of its writes. */
  @Override
  default boolean useCommitCoordinator() {
    return false;
  }

  @Override
  default void commit(WriterCommitMessage[] messages) {
    job().commit(messages);
  }

  @Override
  default void abort(WriterCommitMessage[] messages) {
    job().abort();
  }
}
