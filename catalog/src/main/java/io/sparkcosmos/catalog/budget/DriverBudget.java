package io.sparkcosmos.catalog.budget;

import io.sparkcosmos.core.budget.Budget;
import io.sparkcosmos.core.error.ConnectorException;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import org.apache.spark.SparkEnv;
import org.apache.spark.rpc.RpcEndpointRef;
import org.apache.spark.util.RpcUtils;
import org.apache.spark.util.ThreadUtils;
import scala.reflect.ClassTag$;

/** Leases from the driver. Spark's RPC timeout bounds each call. */
final class DriverBudget implements Budget {
  private final Cap cap;
  private final RpcEndpointRef driver;

  DriverBudget(Cap cap) {
    SparkEnv env = SparkEnv.get();
    this.cap = cap;
    this.driver = RpcUtils.makeDriverRef(cap.endpoint(), env.conf(), env.rpcEnv());
  }

  @Override
  public CompletableFuture<Duration> lease(double units) {
    CompletableFuture<Duration> wait = new CompletableFuture<>();
    driver
        .<Duration>ask(
            BudgetEndpoint.request(cap.bucket(), units / cap.unitsPerSecond()),
            ClassTag$.MODULE$.apply(Duration.class))
        .onComplete(
            reply ->
                reply.isSuccess()
                    ? wait.complete(reply.get())
                    : wait.completeExceptionally(
                        new ConnectorException(
                            "Cannot keep to the target throughput, as the Spark driver, which"
                                + " shares it out, does not answer.",
                            reply.failed().get())),
            ThreadUtils.sameThread());
    return wait;
  }
}
