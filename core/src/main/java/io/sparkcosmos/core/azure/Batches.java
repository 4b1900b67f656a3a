package io.sparkcosmos.core.azure;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.sparkcosmos.core.azure.wire.Failures;
import io.sparkcosmos.core.azure.wire.Reply;
import io.sparkcosmos.core.azure.wire.WireJson;
import io.sparkcosmos.core.client.BatchResult;
import io.sparkcosmos.core.client.Operation;
import io.sparkcosmos.core.client.OperationResult;
import io.sparkcosmos.core.client.ServiceException;
import io.sparkcosmos.core.client.Status;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;

/** The body of a batch request, and the results in its reply. */
final class Batches {
  private Batches() {}

  /** Copies each document once, into a body of exactly the right size. */
  static byte[] pack(List<Operation> operations, boolean withKeys) {
    StringBuilder frame = new StringBuilder(96 * operations.size()).append('[');
    StringBuilder key = new StringBuilder();
    boolean reads = hasRead(operations);
    int[] bodyAt = new int[operations.size()];
    int bodyBytes = 0;
    for (int i = 0; i < bodyAt.length; i++) {
      Operation operation = operations.get(i);
      frame.append(i == 0 ? "{" : ",{");
      describe(frame, operation, reads);
      if (withKeys) {
        key.setLength(0);
        WireJson.quote(frame.append(",\"partitionKey\":"), WireJson.key(key, operation.key()));
      }
      byte[] body = operation.body();
      if (body != null) {
        frame.append(",\"resourceBody\":");
        bodyBytes += body.length;
      }
      bodyAt[i] = frame.length();
      frame.append('}');
    }
    byte[] ascii = frame.append(']').toString().getBytes(StandardCharsets.ISO_8859_1);
    ByteBuffer packed = ByteBuffer.allocate(ascii.length + bodyBytes);
    int from = 0;
    for (int i = 0; i < bodyAt.length; i++) {
      byte[] body = operations.get(i).body();
      if (body != null) {
        packed.put(ascii, from, bodyAt[i] - from).put(body);
        from = bodyAt[i];
      }
    }
    return packed.put(ascii, from, ascii.length - from).array();
  }

  /** With a read in it, a batch cannot turn content off as a whole, so each write does. */
  static boolean hasRead(List<Operation> operations) {
    for (Operation operation : operations) {
      if (operation.kind() == Operation.Kind.READ) {
        return true;
      }
    }
    return false;
  }

  private static void describe(StringBuilder out, Operation operation, boolean besideReads) {
    Operation.Kind kind = operation.kind();
    out.append("\"operationType\":\"").append(wireName(kind)).append('"');
    if (kind != Operation.Kind.CREATE && kind != Operation.Kind.UPSERT) {
      WireJson.quote(out.append(",\"id\":"), operation.id());
    }
    if (operation.ifMatch() != null) {
      WireJson.quote(out.append(",\"ifMatch\":"), operation.ifMatch());
    }
    if (besideReads && kind != Operation.Kind.READ) {
      out.append(",\"minimalReturnPreference\":true");
    }
  }

  private static String wireName(Operation.Kind kind) {
    return switch (kind) {
      case CREATE -> "Create";
      case UPSERT -> "Upsert";
      case REPLACE -> "Replace";
      case PATCH -> "Patch";
      case DELETE -> "Delete";
      case READ -> "Read";
    };
  }

  /** The results, whether they came with 200, 207 or the failing operation's own status. */
  static BatchResult unpack(Reply reply, List<Operation> operations, String action) {
    JsonNode array = reply.body();
    if (reply.status().isInDoubt() || !array.isArray() || array.size() != operations.size()) {
      throw withoutResults(reply, action);
    }
    List<OperationResult> results = new ArrayList<>(array.size());
    for (int i = 0; i < array.size(); i++) {
      if (!array.get(i).path("statusCode").isInt()) {
        throw withoutResults(reply, action);
      }
      results.add(result(array.get(i), operations.get(i).kind(), reply));
    }
    return new BatchResult(results, reply.charge());
  }

  private static ServiceException withoutResults(Reply reply, String action) {
    return Failures.of(
        action,
        reply.status().isSuccess()
            ? Reply.unreadable(false, reply.headers(), "it lacks a result for some operation")
            : reply);
  }

  private static OperationResult result(JsonNode json, Operation.Kind kind, Reply reply) {
    Status status =
        new Status(json.path("statusCode").intValue(), json.path("subStatusCode").intValue());
    Duration retryAfter = Duration.ofMillis(json.path("retryAfterMilliseconds").longValue());
    boolean found = kind == Operation.Kind.READ && status.isSuccess();
    return new OperationResult(
        status,
        json.path("requestCharge").doubleValue(),
        status.isThrottled() && retryAfter.isZero() ? reply.retryAfter() : retryAfter,
        json.path("eTag").textValue(),
        found && json.path("resourceBody") instanceof ObjectNode document ? document : null,
        status.isSuccess() ? null : Failures.message(json));
  }
}
