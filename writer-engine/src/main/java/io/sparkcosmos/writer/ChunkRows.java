package io.sparkcosmos.writer;

import io.sparkcosmos.core.client.ContainerName;
import io.sparkcosmos.core.client.Operation;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** A chunk's rows, and the documents that it still has to write. */
final class ChunkRows {
  private final ContainerName container;
  private final List<EncodedRow> rows;
  private final List<DocumentChange> documents = new ArrayList<>(1);
  private int skipped;

  /** The rows come sorted by id. */
  ChunkRows(ContainerName container, List<EncodedRow> rows, Guard guard) {
    this.container = container;
    this.rows = rows;
    for (int from = 0, to = 1; to <= rows.size(); to++) {
      if (to == rows.size() || !rows.get(to).change().id().equals(rows.get(from).change().id())) {
        documents.add(new DocumentChange(rows.subList(from, to), guard));
        from = to;
      }
    }
  }

  int size() {
    return rows.size();
  }

  int skipped() {
    return skipped;
  }

  /** How many rows of this kind are not skipped. */
  int applied(Class<? extends RowChange> kind) {
    int count = 0;
    for (DocumentChange document : documents) {
      count += document.rowsOf(kind);
    }
    return count;
  }

  long bytes() {
    long bytes = 0;
    for (EncodedRow row : rows) {
      bytes += row.bytes();
    }
    return bytes;
  }

  List<RowChange> changes() {
    return rows.stream().map(EncodedRow::change).toList();
  }

  List<DocumentChange> documents(Predicate<DocumentChange> test) {
    List<DocumentChange> chosen = new ArrayList<>();
    for (DocumentChange document : documents) {
      if (test.test(document)) {
        chosen.add(document);
      }
    }
    return chosen;
  }

  DocumentChange documentAt(int operation) {
    int index = 0;
    for (int end = documents.get(0).operations().size(); end <= operation; ) {
      end += documents.get(++index).operations().size();
    }
    return documents.get(index);
  }

  /** A marker goes even with no rows left, or a twin would apply those that were skipped. */
  List<Operation> operations(@Nullable Marker marker) {
    List<Operation> operations = new ArrayList<>(documents.size() + 1);
    if (marker != null) {
      operations.add(marker.create());
    }
    documents.forEach(document -> operations.addAll(document.operations()));
    return operations;
  }

  void skip(DocumentChange document) {
    documents.remove(document);
    skipped += document.rows();
  }

  void skipAll() {
    documents.clear();
    skipped = rows.size();
  }

  /** Whether the stored documents have made the rows too large for one transaction. */
  boolean outgrewRequest() {
    return documents.size() > 1
        && documents.stream().mapToLong(document -> RequestSize.of(document.operations())).sum()
            > RequestSize.MAX_BYTES;
  }

  Subject subject() {
    return Subject.of(container, changes());
  }

  Subject subject(DocumentChange culprit) {
    return new Subject(container, culprit.first(), rows.size());
  }
}
