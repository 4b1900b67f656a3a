package io.sparkcosmos.catalog.lookup;

import io.sparkcosmos.catalog.interop.Seqs;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.BaseOrdering;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.RowOrdering;
import org.apache.spark.sql.catalyst.expressions.UnsafeProjection;
import org.apache.spark.sql.catalyst.expressions.UnsafeRow;
import org.apache.spark.sql.execution.ExternalAppendOnlyUnsafeRowArray;
import org.apache.spark.sql.types.DataType;
import org.jspecify.annotations.Nullable;

/**
 * Holds the other side's sorted rows, one batch at a time. A batch ends only where the key that is
 * looked up changes, so each document meets all its rows at once. When memory is full, the last
 * key's remaining rows go to a buffer that spills.
 */
final class Batches {
  /** Many queries' worth, so that keys' second spellings, which lie anywhere, share queries too. */
  private static final int MAX_KEYS = 50_000;

  private static final long MAX_BYTES = 16L << 20;
  private static final int ROW_OVERHEAD_BYTES = 128;

  private final Iterator<InternalRow> input;
  private final UnsafeProjection toUnsafe;
  private final UnsafeProjection toKeys;
  private final BaseOrdering byAllKeys;
  private final BaseOrdering byLookedUpKey;
  private final List<UnsafeRow> rows = new ArrayList<>();
  private final List<UnsafeRow> keys = new ArrayList<>();
  private final List<UnsafeRow> distinctKeys = new ArrayList<>();
  private final ExternalAppendOnlyUnsafeRowArray overflow = SpillingRows.create();
  private @Nullable InternalRow pending;

  Batches(JoinTask task, Iterator<InternalRow> input) {
    List<DataType> keyTypes = task.rowKeys().stream().map(Expression::dataType).toList();
    this.input = input;
    this.toUnsafe = UnsafeProjection.create(task.rowTypes().toArray(DataType[]::new));
    this.toKeys = UnsafeProjection.create(Seqs.<Expression>of(task.rowKeys()));
    this.byAllKeys = ascending(keyTypes);
    this.byLookedUpKey = ascending(keyTypes.subList(0, task.lookup().layout().width()));
  }

  private static BaseOrdering ascending(List<DataType> types) {
    return RowOrdering.createNaturalAscendingOrdering(Seqs.of(types));
  }

  /** Drops the batch and reads the next, if there is one. */
  boolean advance() {
    rows.clear();
    keys.clear();
    distinctKeys.clear();
    overflow.clear();
    long bytes = 0;
    while (pending != null || input.hasNext()) {
      InternalRow row = pending != null ? pending : input.next();
      pending = null;
      UnsafeRow key = toKeys.apply(row);
      boolean isNew = rows.isEmpty() || !isLastKey(key);
      if (isNew && (bytes >= MAX_BYTES || distinctKeys.size() >= MAX_KEYS)) {
        pending = row;
        break;
      } else if (bytes >= MAX_BYTES) {
        overflow.add(toUnsafe.apply(row));
        continue;
      }
      UnsafeRow heldRow = toUnsafe.apply(row).copy();
      UnsafeRow heldKey = key.copy();
      rows.add(heldRow);
      keys.add(heldKey);
      if (isNew) {
        distinctKeys.add(heldKey);
      }
      bytes += (long) heldRow.getSizeInBytes() + heldKey.getSizeInBytes() + ROW_OVERHEAD_BYTES;
    }
    return !rows.isEmpty();
  }

  private boolean isLastKey(InternalRow key) {
    return byLookedUpKey.compare(key, keys.get(keys.size() - 1)) == 0;
  }

  List<UnsafeRow> distinctKeys() {
    return distinctKeys;
  }

  Cursor all() {
    return new Cursor(0, rows.size(), true);
  }

  /** No fewer than the rows that have these join keys. */
  Cursor candidates(InternalRow key) {
    return new Cursor(firstAbove(key, -1), firstAbove(key, 0), isLastKey(key));
  }

  /** The first position whose key compares to this one with a sign above the given. */
  private int firstAbove(InternalRow key, int sign) {
    int low = 0;
    int high = keys.size();
    while (low < high) {
      int middle = (low + high) >>> 1;
      if (Integer.signum(byAllKeys.compare(keys.get(middle), key)) > sign) {
        high = middle;
      } else {
        low = middle + 1;
      }
    }
    return low;
  }

  /** Walks some of the batch's rows, each of which has a position of its own in the batch. */
  final class Cursor {
    private final int end;
    private final boolean withOverflow;
    private scala.collection.@Nullable Iterator<UnsafeRow> spilled;
    private int position;

    private Cursor(int start, int end, boolean withOverflow) {
      this.position = start - 1;
      this.end = end;
      this.withOverflow = withOverflow && !overflow.isEmpty();
    }

    /** Null at the end. */
    @Nullable InternalRow next() {
      if (position + 1 < end) {
        return rows.get(++position);
      } else if (!withOverflow) {
        return null;
      } else if (spilled == null) {
        spilled = overflow.generateIterator();
        position = rows.size() - 1;
      }
      position++;
      return spilled.hasNext() ? spilled.next() : null;
    }

    int position() {
      return position;
    }
  }
}
