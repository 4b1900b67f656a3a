package io.sparkcosmos.catalog.budget;

import io.sparkcosmos.core.budget.Buckets;
import io.sparkcosmos.core.budget.Ticker;
import java.util.AbstractMap;
import java.util.Map;
import java.util.UUID;
import org.apache.spark.SparkEnv;
import org.apache.spark.rpc.RpcCallContext;
import org.apache.spark.rpc.RpcEndpoint;
import org.apache.spark.rpc.RpcEnv;
import org.jspecify.annotations.Nullable;
import scala.PartialFunction;
import scala.runtime.AbstractPartialFunction;
import scala.runtime.BoxedUnit;

/**
 * The driver's buckets, served over Spark's own RPC, with its authentication and encryption. A
 * request is a bucket's name and the seconds wanted; the reply is the wait. Both are made of JDK
 * classes, as Spark's RPC cannot load those of a jar given with {@code --jars}.
 */
final class BudgetEndpoint implements RpcEndpoint {
  private static @Nullable BudgetEndpoint current;

  /** Unique, since several class loaders may each hold a copy of the connector. */
  private final String name = "spark-cosmos-budget-" + UUID.randomUUID();

  private final Buckets buckets = new Buckets(Ticker.REAL);
  private final RpcEnv rpcEnv;

  private BudgetEndpoint(RpcEnv rpcEnv) {
    this.rpcEnv = rpcEnv;
  }

  /** Returns the endpoint's name, starting it once for each Spark context. */
  static synchronized String start() {
    RpcEnv rpcEnv = SparkEnv.get().rpcEnv();
    if (current == null || !current.rpcEnv.equals(rpcEnv)) {
      BudgetEndpoint endpoint = new BudgetEndpoint(rpcEnv);
      rpcEnv.setupEndpoint(endpoint.name, endpoint);
      current = endpoint;
    }
    return current.name;
  }

  static Object request(String bucket, double seconds) {
    return new AbstractMap.SimpleImmutableEntry<>(bucket, seconds);
  }

  @Override
  public RpcEnv rpcEnv() {
    return rpcEnv;
  }

  @Override
  public PartialFunction<Object, BoxedUnit> receiveAndReply(RpcCallContext context) {
    return new AbstractPartialFunction<>() {
      @Override
      public boolean isDefinedAt(Object message) {
        return message instanceof Map.Entry;
      }

      @Override
      public BoxedUnit apply(Object message) {
        Map.Entry<?, ?> request = (Map.Entry<?, ?>) message;
        context.reply(buckets.lease((String) request.getKey(), (Double) request.getValue()));
        return BoxedUnit.UNIT;
      }
    };
  }
}
