package io.sparkcosmos.it;

import io.sparkcosmos.emulator.When;
import java.util.Map;

/** A write with each strategy, on documents whose {@code qty} is 10, from rows whose is 1. */
enum Change {
  OVERWRITE("ItemOverwrite", "Upsert", 1),
  APPEND("ItemAppend", "Create", 1),
  DELETE("ItemDelete", "Delete", 0),
  DELETE_IF_NOT_MODIFIED("ItemDeleteIfNotModified", "Delete", 0),
  OVERWRITE_IF_NOT_MODIFIED("ItemOverwriteIfNotModified", "Replace", 1),
  PATCH("ItemPatch", "Patch", 1),
  INCREMENT("ItemPatch", "Patch", 11),
  INCREMENT_IF_EXISTS("ItemPatchIfExists", "Patch", 11),
  BULK_UPDATE("ItemBulkUpdate", "Replace", 1);

  static final int QTY_BEFORE = 10;

  private final String strategy;
  private final String operation;
  private final int qtyAfter;

  Change(String strategy, String operation, int qtyAfter) {
    this.strategy = strategy;
    this.operation = operation;
    this.qtyAfter = qtyAfter;
  }

  Map<String, String> options() {
    return increments()
        ? Map.of(
            "spark.cosmos.write.strategy",
            strategy,
            "spark.cosmos.write.patch.columnConfigs",
            "[col(qty).op(increment)]")
        : Map.of("spark.cosmos.write.strategy", strategy);
  }

  /** The requests that make the change, as opposed to those that read or tidy up. */
  When requests() {
    return When.writes().containing("\"" + operation + "\"");
  }

  boolean increments() {
    return qtyAfter > QTY_BEFORE;
  }

  boolean deletes() {
    return operation.equals("Delete");
  }

  boolean needsEtag() {
    return strategy.endsWith("IfNotModified");
  }

  int qtyAfter() {
    return qtyAfter;
  }
}
