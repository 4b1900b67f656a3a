package io.sparkcosmos.benchmark.rival;

import com.azure.cosmos.models.CosmosBulkOperations;
import com.azure.cosmos.models.CosmosItemOperation;
import com.azure.cosmos.models.PartitionKey;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.IOException;
import java.util.function.Function;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.types.StructType;
import reactor.core.publisher.Sinks;

/** Feeds a task's rows to one run of the SDK's bulk executor. */
final class SdkBulk extends RowSink {
  /** The default of {@code write.bulk.maxPendingOperations}. */
  private static final int MOST_PENDING = 10_688;

  private final Function<InternalRow, ObjectNode> writer;
  private final Sinks.Many<CosmosItemOperation> operations =
      Sinks.many().unicast().onBackpressureBuffer();
  private final InFlight pending = new InFlight(MOST_PENDING);

  SdkBulk(Place place, StructType schema) {
    writer = Trees.writer(schema);
    Sdk.container(place)
        .executeBulkOperations(operations.asFlux())
        .subscribe(
            result ->
                pending.leave(
                    result.getResponse() != null && result.getResponse().isSuccessStatusCode(),
                    result),
            pending::fail);
  }

  @Override
  public void write(InternalRow row) throws IOException {
    ObjectNode document = writer.apply(row);
    PartitionKey key = new PartitionKey(document.get(Place.KEY_COLUMN).asText());
    pending.enter();
    operations.tryEmitNext(CosmosBulkOperations.getUpsertItemOperation(document, key)).orThrow();
  }

  @Override
  void finish() throws IOException {
    operations.tryEmitComplete().orThrow();
    pending.awaitAll();
  }
}
