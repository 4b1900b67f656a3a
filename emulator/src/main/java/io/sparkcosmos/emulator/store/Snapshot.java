package io.sparkcosmos.emulator.store;

import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.NoSuchElementException;
import org.jspecify.annotations.Nullable;

/** A container's live documents and layout, unchanging while {@link Container#read} runs. */
public final class Snapshot {
  private final Documents documents;
  private final Layout layout;
  private final int defaultTtl;
  private final long now;

  Snapshot(Documents documents, Layout layout, int defaultTtl, long now) {
    this.documents = documents;
    this.layout = layout;
    this.defaultTtl = defaultTtl;
    this.now = now;
  }

  public Layout layout() {
    return layout;
  }

  /**
   * Like the service's figures, the count and the size include expired documents not yet purged.
   */
  public int storedCount() {
    return documents.count();
  }

  public long storedBytes() {
    return documents.bytes();
  }

  public Iterable<Document> scan(Span span) {
    return () -> scan(List.of(span), DocumentKey.before(""));
  }

  /** The documents of sorted spans, starting at {@code from}. */
  public Iterator<Document> scan(List<Span> spans, DocumentKey from) {
    // A flattened stream's iterator would buffer a whole span to give its first document.
    return new Iterator<>() {
      private final Iterator<Span> remaining = spans.iterator();
      private Iterator<Document> current = Collections.emptyIterator();
      private @Nullable Document next;

      @Override
      public boolean hasNext() {
        while (next == null && (current.hasNext() || remaining.hasNext())) {
          if (current.hasNext()) {
            next = live(current.next());
          } else {
            current = documents.in(remaining.next(), from).iterator();
          }
        }
        return next != null;
      }

      @Override
      public Document next() {
        Document document = hasNext() ? next : null;
        if (document == null) {
          throw new NoSuchElementException();
        }
        next = null;
        return document;
      }
    };
  }

  @Nullable Document live(@Nullable Document document) {
    return document == null || document.isExpired(defaultTtl, now) ? null : document;
  }

  long now() {
    return now;
  }
}
