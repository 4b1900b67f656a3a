package io.sparkcosmos.emulator;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;

/** The latest requests, oldest first. A request is logged before its answer is sent. */
public final class RequestLog {
  private static final int MAX_REQUESTS = 100_000;
  private static final long MAX_QUERY_CHARACTERS = 32L * 1024 * 1024;

  private final Deque<LoggedRequest> requests = new ArrayDeque<>();
  private long queryCharacters;

  RequestLog() {}

  public synchronized void clear() {
    requests.clear();
    queryCharacters = 0;
  }

  public synchronized List<LoggedRequest> all() {
    return List.copyOf(requests);
  }

  public List<LoggedRequest> all(RequestKind kind) {
    return all().stream().filter(request -> request.kind() == kind).toList();
  }

  public int count(RequestKind kind) {
    return all(kind).size();
  }

  synchronized void add(LoggedRequest request) {
    requests.addLast(request);
    queryCharacters += request.query().length();
    while (requests.size() > MAX_REQUESTS || queryCharacters > MAX_QUERY_CHARACTERS) {
      queryCharacters -= requests.removeFirst().query().length();
    }
  }
}
