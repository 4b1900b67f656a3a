package io.sparkcosmos.writer;

import io.sparkcosmos.core.client.BatchResult;
import io.sparkcosmos.core.client.ContainerClient;
import io.sparkcosmos.core.client.ContainerName;
import io.sparkcosmos.core.client.OperationResult;
import io.sparkcosmos.core.client.ServiceException;
import io.sparkcosmos.core.client.Status;
import io.sparkcosmos.core.error.ConnectorException;
import java.util.Collections;
import java.util.List;
import java.util.function.Consumer;

/** Sends a lane's next batch, and carries out the next step for each operation in the reply. */
final class BulkSender {
  /** Stands for a failure that says nothing about what the service did. */
  private static final Status NO_VERDICT = new Status(0, 0);

  private static final Status CONTAINER_GONE = new Status(404, 0);

  private final ContainerClient client;
  private final WriteSettings settings;
  private final Environment environment;
  private final Requests requests;
  private final Ledger ledger;
  private final Consumer<ConnectorException> stop;
  private double requestCharge;
  private long throttles;
  private long retries;

  BulkSender(
      ContainerClient client,
      WriteSettings settings,
      Environment environment,
      Requests requests,
      Ledger ledger,
      Consumer<ConnectorException> stop) {
    this.client = client;
    this.settings = settings;
    this.environment = environment;
    this.requests = requests;
    this.ledger = ledger;
    this.stop = stop;
  }

  void send(Lane lane) {
    List<PendingWrite> batch = lane.takeBatch();
    requests.awaitWrite(
        client.bulk(lane.partition(), batch.stream().map(PendingWrite::operation).toList()),
        reply -> answered(lane, batch, reply),
        failure -> failed(lane, batch, failure));
  }

  WriteTally tally() {
    return new WriteTally(
        ledger.rowsWritten(), requests.writesSent(), requestCharge, throttles, retries);
  }

  private void answered(Lane lane, List<PendingWrite> batch, BatchResult reply) {
    requestCharge += reply.requestCharge();
    if (reply.results().size() == batch.size()) {
      settle(lane, batch, reply.results(), false);
    } else {
      stop.accept(Reasons.malformedReply(container(), batch.size(), reply.results().size()));
      batch.forEach(write -> write.answered(NO_VERDICT));
    }
  }

  private void failed(Lane lane, List<PendingWrite> batch, Throwable failure) {
    if (!(failure instanceof ServiceException refusal)) {
      stop.accept(Reasons.requestFailed(failure));
      Status status = failure instanceof ConnectorException ? CONTAINER_GONE : NO_VERDICT;
      batch.forEach(write -> write.answered(status));
      return;
    }
    Status status = refusal.status();
    if (NextStep.after(status, true, Attempts.NONE, settings.maxAttempts()) == NextStep.FAIL) {
      // A wrong key, say: no row is to blame.
      stop.accept(refusal);
    }
    OperationResult result =
        new OperationResult(status, 0, refusal.retryAfter(), null, null, refusal.getMessage());
    settle(lane, batch, Collections.nCopies(batch.size(), result), batch.size() > 1);
  }

  private void settle(
      Lane lane, List<PendingWrite> batch, List<OperationResult> results, boolean shared) {
    long throttlesBefore = throttles;
    double random = environment.random();
    for (int i = 0; i < batch.size(); i++) {
      settle(lane, batch.get(i), results.get(i), shared, random);
    }
    lane.answered(throttles > throttlesBefore);
  }

  private void settle(
      Lane lane, PendingWrite write, OperationResult result, boolean shared, double random) {
    Status status = result.status();
    write.answered(status);
    NextStep step = NextStep.after(status, shared, write.attempts(), settings.maxAttempts());
    switch (step) {
      case DONE -> ledger.confirm(write);
      case BACK_OFF, RESEND, REROUTE -> {
        throttles += step == NextStep.BACK_OFF ? 1 : 0;
        retries += step == NextStep.BACK_OFF ? 0 : 1;
        lane.stale |= step == NextStep.REROUTE;
        lane.pauseUntil(
            environment.nowNanos()
                + write.attempts().pauseNanos(status, result.retryAfter(), random));
        ledger.requeue(write);
      }
      case ISOLATE -> {
        retries++;
        write.isolate();
        ledger.requeue(write);
      }
      case REJECT, FAIL, GIVE_UP, OUTCOME_UNKNOWN ->
          stop.accept(Reasons.of(step, container(), write, result));
    }
  }

  private ContainerName container() {
    return client.container().name();
  }
}
