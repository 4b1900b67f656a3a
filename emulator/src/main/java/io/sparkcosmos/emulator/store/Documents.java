package io.sparkcosmos.emulator.store;

import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** A container's documents in key order, expired ones included. Guarded by the container's lock. */
final class Documents {
  private final NavigableMap<DocumentKey, Document> sorted = new TreeMap<>();
  private final Map<String, Document> byUniqueValue = new HashMap<>();
  private long bytes;

  @Nullable Document get(DocumentKey key) {
    return sorted.get(key);
  }

  @Nullable Document holderOf(String uniqueValue) {
    return byUniqueValue.get(uniqueValue);
  }

  /** Stores a document, or with null removes one. Returns what was there. */
  @Nullable Document set(DocumentKey key, @Nullable Document document) {
    Document previous = document == null ? sorted.remove(key) : sorted.put(key, document);
    if (previous != null) {
      bytes -= previous.content().size();
      previous.uniqueValues().forEach(byUniqueValue::remove);
    }
    if (document != null) {
      bytes += document.content().size();
      document.uniqueValues().forEach(value -> byUniqueValue.put(value, document));
    }
    return previous;
  }

  /** The documents of a span that sort at or after {@code from}. */
  Collection<Document> in(Span span, DocumentKey from) {
    DocumentKey first = DocumentKey.before(span.min());
    DocumentKey start = from.compareTo(first) > 0 ? from : first;
    DocumentKey end = DocumentKey.before(span.max());
    return start.compareTo(end) >= 0 ? List.of() : sorted.subMap(start, end).values();
  }

  Collection<Document> in(Span span) {
    return in(span, DocumentKey.before(""));
  }

  int count() {
    return sorted.size();
  }

  long bytes() {
    return bytes;
  }
}
