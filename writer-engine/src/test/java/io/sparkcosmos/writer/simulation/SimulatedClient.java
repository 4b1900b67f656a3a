package io.sparkcosmos.writer.simulation;

import io.sparkcosmos.core.client.BatchResult;
import io.sparkcosmos.core.client.ChangePage;
import io.sparkcosmos.core.client.ChangeRequest;
import io.sparkcosmos.core.client.ContainerClient;
import io.sparkcosmos.core.client.ContainerRef;
import io.sparkcosmos.core.client.Operation;
import io.sparkcosmos.core.client.OperationResult;
import io.sparkcosmos.core.client.Page;
import io.sparkcosmos.core.client.PageRequest;
import io.sparkcosmos.core.client.PhysicalRange;
import io.sparkcosmos.core.client.RangeMap;
import io.sparkcosmos.core.key.PartitionKey;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** One executor's way to the model service. It notes which guards it sees at work. */
final class SimulatedClient implements ContainerClient {
  private final Simulation run;
  private final String name;
  private @Nullable RangeMap known;
  private int requests;

  SimulatedClient(Simulation run, String name) {
    this.run = run;
    this.name = name;
  }

  @Override
  public ContainerRef container() {
    return run.shape.ref();
  }

  @Override
  public CompletableFuture<RangeMap> ranges() {
    return known != null ? CompletableFuture.completedFuture(known) : readRanges();
  }

  @Override
  public CompletableFuture<RangeMap> refreshRanges(RangeMap stale) {
    return known != null && !known.equals(stale) ? ranges() : readRanges();
  }

  @Override
  public CompletableFuture<ChangePage> readChanges(ChangeRequest request) {
    throw new UnsupportedOperationException();
  }

  @Override
  public CompletableFuture<Page> query(PageRequest request) {
    return send(() -> "query " + request.range(), () -> run.service.query(request));
  }

  @Override
  public CompletableFuture<OperationResult> read(String id, PartitionKey key) {
    return send(() -> "read " + key + id, () -> run.service.read(new Address(key, id)));
  }

  @Override
  public CompletableFuture<BatchResult> transact(PartitionKey key, List<Operation> operations) {
    return batch("transact", operations, sent -> run.service.transact(key, sent));
  }

  @Override
  public CompletableFuture<BatchResult> bulk(PhysicalRange partition, List<Operation> operations) {
    return batch("bulk", operations, sent -> run.service.bulk(partition, sent));
  }

  private CompletableFuture<RangeMap> readRanges() {
    return send(() -> "ranges", () -> known = run.service.partitions.current());
  }

  private CompletableFuture<BatchResult> batch(
      String kind, List<Operation> operations, Function<List<Operation>, BatchResult> service) {
    List<Operation> sent = List.copyOf(operations);
    if (run.weather.strikes(Fault.RIVAL)) {
      run.rival.race(Address.of(run.world.oneOf(sent)));
    }
    return send(
        () -> kind + " " + sent.stream().map(SimulatedClient::describe).toList(),
        () -> {
          BatchResult reply = service.apply(sent);
          for (int i = 0; i < sent.size(); i++) {
            observe(sent.get(i), reply.results().get(i).status().code());
          }
          return reply;
        });
  }

  private <T> CompletableFuture<T> send(Supplier<String> request, Supplier<T> service) {
    int number = ++requests;
    return run.network.send(() -> name + " #" + number + " " + request.get(), service);
  }

  private void observe(Operation operation, int code) {
    Address address = Address.of(operation);
    if (address.isMarker()) {
      if (code == 409 && run.store.latest(address) != null) {
        run.world.saw(Sight.MARKER_STOPPED_TWIN);
      }
      if (operation.kind() == Operation.Kind.CREATE && run.cleanedUp) {
        run.world.saw(Sight.ARRIVED_AFTER_CLEANUP);
      }
    } else if (code == 412 && operation.ifMatch() != null) {
      if (run.workload.byDocument.get(address).get(0).kind == Kind.INCREMENT) {
        run.world.saw(Sight.FRESH_ETAG_STOPPED_PATCH);
      }
    } else if (code == 200 && operation.kind() == Operation.Kind.READ) {
      run.documentsRead.add(address);
    }
  }

  private static String describe(Operation operation) {
    String condition = operation.ifMatch() == null ? "" : " if " + operation.ifMatch();
    return operation.kind() + " " + Address.of(operation) + condition;
  }
}
