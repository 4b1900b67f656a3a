package io.sparkcosmos.writer;

import io.sparkcosmos.core.budget.Gate;
import io.sparkcosmos.core.client.BatchResult;
import io.sparkcosmos.core.client.ContainerClient;
import io.sparkcosmos.core.client.ContainerName;
import io.sparkcosmos.core.client.Operation;
import io.sparkcosmos.core.client.OperationResult;
import io.sparkcosmos.core.client.ServiceException;
import io.sparkcosmos.core.client.Status;
import io.sparkcosmos.core.error.ConnectorException;
import java.util.ArrayList;
import java.util.List;

/** Sends a batch, and carries out the next step for each piece of work in the reply. */
final class Sender {
  /** Stands for a failure that says nothing about what the service did. */
  private static final Status NO_VERDICT = new Status(0, 0);

  private static final Status CONTAINER_GONE = new Status(404, 0);

  private final ContainerClient client;
  private final WriteSettings settings;
  private final Environment environment;
  private final Requests requests;
  private final Ledger ledger;
  private final Settlement settlement;
  private double requestCharge;
  private long throttles;
  private long retries;

  /** Of the reply in hand: what it teaches the lane, and how its pauses are spread. */
  private Admission admission = new Admission();

  private double random;

  Sender(
      ContainerClient client,
      WriteSettings settings,
      Environment environment,
      Requests requests,
      Ledger ledger,
      Settlement settlement) {
    this.client = client;
    this.settings = settings;
    this.environment = environment;
    this.requests = requests;
    this.ledger = ledger;
    this.settlement = settlement;
  }

  void send(Lane.Batch batch) {
    List<Operation> operations = new ArrayList<>(batch.work().size());
    batch.work().forEach(work -> work.addOperationsTo(operations));
    int count = operations.size();
    requests.awaitOwn(
        batch.route() == Work.Route.TRANSACTION
            ? client.transact(operations.get(0).key(), operations)
            : client.bulk(batch.lane().partition(), operations),
        reply -> handle(batch, () -> answered(batch, count, reply)),
        failure -> handle(batch, () -> failed(batch, failure)));
  }

  double requestCharge() {
    return requestCharge;
  }

  long throttles() {
    return throttles;
  }

  long retries() {
    return retries;
  }

  private void handle(Lane.Batch batch, Runnable outcome) {
    admission = new Admission();
    random = environment.random();
    batch.work().forEach(work -> work.inFlight = false);
    outcome.run();
    requestCharge += admission.charge();
    batch.lane().answered(batch, admission, environment.nowNanos());
  }

  private void answered(Lane.Batch batch, int sent, BatchResult reply) {
    admission.charged(reply.requestCharge());
    List<OperationResult> results = reply.results();
    if (results.size() != sent) {
      failAll(batch, NO_VERDICT, Reasons.malformedReply(container(), sent, results.size()));
      return;
    }
    boolean progress =
        batch.route() == Work.Route.READS
            && results.stream().anyMatch(result -> result.document() != null);
    int from = 0;
    for (Work work : batch.work()) {
      int count = work.operationCount();
      OperationResult obstacle = work.obstacle(results, from);
      from += count;
      admission.add(count, obstacle);
      if (obstacle == null) {
        settlement.follow(work, work.succeeded());
      } else if (progress && obstacle.status().code() == NextStep.REPLY_FULL.code()) {
        // Large documents need several replies, which is no failure.
        settlement.follow(work, Verdict.GO_ON);
      } else {
        stepOn(batch, work, obstacle, NextStep.Scope.OPERATION);
      }
    }
  }

  private void failed(Lane.Batch batch, Throwable failure) {
    if (!(failure instanceof ServiceException refusal)) {
      Status status = failure instanceof ConnectorException ? CONTAINER_GONE : NO_VERDICT;
      failAll(batch, status, Reasons.requestFailed(failure));
      return;
    }
    admission.charged(refusal.requestCharge());
    Status status = refusal.status();
    NextStep.Scope scope =
        batch.work().size() > 1 ? NextStep.Scope.SHARED_REQUEST : NextStep.Scope.OWN_REQUEST;
    if (NextStep.after(status, scope, Attempts.NONE, settings.maxAttempts()) == NextStep.FAIL) {
      // A wrong key, say: no row is to blame.
      failAll(batch, status, refusal);
      return;
    }
    OperationResult result =
        new OperationResult(status, 0, refusal.retryAfter(), null, null, refusal.getMessage());
    admission.add(batch.booking().operations(), result);
    batch.work().forEach(work -> stepOn(batch, work, result, scope));
  }

  private void failAll(Lane.Batch batch, Status status, ConnectorException reason) {
    for (Work work : batch.work()) {
      work.attempts = work.attempts.after(status, batch.route() != Work.Route.READS);
      settlement.follow(work, new Verdict.Failed(reason));
    }
  }

  private void stepOn(Lane.Batch batch, Work work, OperationResult result, NextStep.Scope scope) {
    Status status = result.status();
    work.attempts = work.attempts.after(status, batch.route() != Work.Route.READS);
    NextStep step = NextStep.after(status, scope, work.attempts, settings.maxAttempts());
    switch (step) {
      case BACK_OFF, RESEND, REROUTE -> {
        throttles += step == NextStep.BACK_OFF && !status.equals(Gate.UNSENT) ? 1 : 0;
        retries += step == NextStep.BACK_OFF ? 0 : 1;
        // The client routes a transaction itself, but the lanes should learn of a split too.
        batch.lane().stale |= step == NextStep.REROUTE;
        long pause = work.attempts.pauseNanos(status, result.retryAfter(), random);
        batch.lane().pauseUntil(environment.nowNanos() + pause);
        ledger.requeue(work);
      }
      case ISOLATE -> {
        retries++;
        work.isolated = true;
        ledger.requeue(work);
      }
      case JUDGE -> {
        Verdict verdict = work.refused(result, scope != NextStep.Scope.OPERATION);
        retries += verdict instanceof Verdict.GoOn ? 1 : 0;
        settlement.follow(work, verdict);
      }
      case FAIL -> settlement.fail(work, subject -> Reasons.refused(subject, result));
      case GIVE_UP ->
          settlement.fail(work, subject -> Reasons.exhausted(subject, work.attempts, result));
    }
  }

  private ContainerName container() {
    return client.container().name();
  }
}
