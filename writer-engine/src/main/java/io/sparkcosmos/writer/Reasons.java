package io.sparkcosmos.writer;

import com.fasterxml.jackson.databind.node.TextNode;
import io.sparkcosmos.core.client.ContainerName;
import io.sparkcosmos.core.client.OperationResult;
import io.sparkcosmos.core.client.Status;
import io.sparkcosmos.core.error.ConnectorException;
import io.sparkcosmos.core.error.RejectedRowException;
import io.sparkcosmos.core.option.WriteOptions;
import java.time.Duration;
import java.util.Objects;

/** Why a write stopped, in the user's terms. */
final class Reasons {
  private Reasons() {}

  static ConnectorException of(
      NextStep step, ContainerName container, PendingWrite write, OperationResult result) {
    String row =
        "the row with id "
            + TextNode.valueOf(write.operation().id())
            + " and key "
            + write.operation().key();
    String cannot = "Cannot write " + row + " to " + container + ": ";
    String answer = answer(result);
    int failures = write.attempts().failures();
    String tried = failures + (failures == 1 ? " attempt" : " attempts");
    String again = " Run the statement again, or raise " + WriteOptions.MAX_ATTEMPTS + ".";
    return switch (step) {
      case REJECT -> new RejectedRowException(cannot + objection(result.status()) + " " + answer);
      case GIVE_UP ->
          new ConnectorException(cannot + "it was turned away in " + tried + ". " + answer + again);
      case OUTCOME_UNKNOWN ->
          new ConnectorException(
              "Outcome unknown: "
                  + row
                  + " may or may not be in "
                  + container
                  + " after "
                  + tried
                  + ". "
                  + answer
                  + again);
      default -> new ConnectorException(cannot + "the service refused it. " + answer);
    };
  }

  static ConnectorException requestFailed(Throwable failure) {
    return failure instanceof ConnectorException plain
        ? plain
        : new ConnectorException("A request failed unexpectedly: " + failure + ".", failure);
  }

  static ConnectorException malformedReply(ContainerName container, int sent, int answered) {
    return new ConnectorException(
        "Outcome unknown: "
            + container
            + " answered "
            + sent
            + " operations with "
            + answered
            + " results. Run the statement again.");
  }

  static ConnectorException silence(ContainerName container, Duration limit) {
    return new ConnectorException(
        container
            + " answered no request for "
            + limit.toSeconds()
            + " seconds. Check the network, or raise "
            + WriteOptions.SILENCE_SECONDS
            + ".");
  }

  static ConnectorException standstill(ContainerName container, Duration limit) {
    return new ConnectorException(
        container
            + " accepted no row for "
            + limit.toSeconds()
            + " seconds. Give it more throughput, write with fewer tasks, or raise "
            + WriteOptions.STANDSTILL_SECONDS
            + ".");
  }

  private static String objection(Status status) {
    return switch (status.code()) {
      case 409 -> "another document has the same value for a unique key. Change one of them.";
      case 413 -> "it is over the service's limit of 2 MB. Make it smaller, or filter it out.";
      default -> "the service finds it invalid. Correct it, or filter it out.";
    };
  }

  private static String answer(OperationResult result) {
    String message = Objects.requireNonNullElse(result.message(), "").strip();
    String detail = message.isEmpty() ? "" : ": " + message;
    return "(Status " + result.status() + detail + ")";
  }
}
