package io.sparkcosmos.core.budget;

import io.sparkcosmos.core.client.BatchResult;
import io.sparkcosmos.core.client.ChangePage;
import io.sparkcosmos.core.client.ChangeRequest;
import io.sparkcosmos.core.client.ContainerClient;
import io.sparkcosmos.core.client.Operation;
import io.sparkcosmos.core.client.OperationResult;
import io.sparkcosmos.core.client.Page;
import io.sparkcosmos.core.client.PageRequest;
import io.sparkcosmos.core.client.PhysicalRange;
import io.sparkcosmos.core.key.PartitionKey;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;

/** A client whose requests for documents pass a gate. */
record BudgetedClient(ContainerClient client, Gate gate) implements ChargedClient {
  @Override
  public CompletableFuture<Page> query(PageRequest request) {
    Price price = gate.prices.page(request.pageSize());
    return gate.enter(
        new WholeTicket<>(
            gate, price, 1, () -> client.query(request), Page::requestCharge, page -> true));
  }

  @Override
  public CompletableFuture<ChangePage> readChanges(ChangeRequest request) {
    return gate.enter(
        new WholeTicket<>(
            gate,
            gate.prices.page(request.pageSize()),
            1,
            () -> client.readChanges(request),
            ChangePage::requestCharge,
            page -> request.after() == ChangeRequest.NOW || !page.items().isEmpty()));
  }

  @Override
  public CompletableFuture<OperationResult> read(String id, PartitionKey key) {
    return pointRead(() -> client.read(id, key));
  }

  @Override
  public CompletableFuture<BatchResult> transact(PartitionKey key, List<Operation> operations) {
    // The last operation is a row's: a guard, if there is one, comes first.
    Operation.Kind kind = operations.get(operations.size() - 1).kind();
    return gate.enter(
        new WholeTicket<>(
            gate,
            gate.prices.operation(kind),
            operations.stream().mapToDouble(Prices::weight).sum(),
            () -> client.transact(key, operations),
            BatchResult::requestCharge,
            reply -> reply.results().stream().allMatch(each -> each.status().isSuccess())));
  }

  @Override
  public CompletableFuture<BatchResult> bulk(PhysicalRange partition, List<Operation> operations) {
    return gate.enter(new BulkTicket(gate, operations, slice -> client.bulk(partition, slice)));
  }

  private CompletableFuture<OperationResult> pointRead(
      Supplier<CompletableFuture<OperationResult>> read) {
    Price price = gate.prices.operation(Operation.Kind.READ);
    return gate.enter(
        new WholeTicket<>(gate, price, 1, read, OperationResult::requestCharge, reply -> true));
  }
}
