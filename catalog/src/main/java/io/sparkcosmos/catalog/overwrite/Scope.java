package io.sparkcosmos.catalog.overwrite;

import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.types.StructType;

/** The documents that an overwrite replaces. */
sealed interface Scope {
  /** The whole container. */
  record Everything() implements Scope {}

  /** The documents whose row, read with these columns, meets the condition. */
  record Matching(StructType columns, Expression condition) implements Scope {}

  /** The logical partitions that get a row, which are known only after the write. */
  record WrittenKeys() implements Scope {}
}
