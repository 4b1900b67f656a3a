package io.sparkcosmos.benchmark.server;

import io.sparkcosmos.emulator.LoggedRequest;

/**
 * What requests for documents have cost, as the server saw them.
 *
 * @param bytes the bodies of requests and replies
 * @param documents those in replies to queries
 */
public record Traffic(long requests, long bytes, long operations, long documents, double charge) {
  static final Traffic NONE = new Traffic(0, 0, 0, 0, 0);

  Traffic plus(LoggedRequest request) {
    return new Traffic(
        requests + 1,
        bytes + request.requestBytes() + request.responseBytes(),
        operations + request.operations(),
        documents + request.documents(),
        charge + request.charge());
  }
}
