package io.sparkcosmos.catalog.driver;

import com.github.benmanes.caffeine.cache.Caffeine;
import com.github.benmanes.caffeine.cache.LoadingCache;
import io.sparkcosmos.core.error.ConnectorException;
import java.util.AbstractMap;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.function.BiFunction;
import org.apache.spark.SparkEnv;
import org.apache.spark.rpc.RpcCallContext;
import org.apache.spark.rpc.RpcEndpoint;
import org.apache.spark.rpc.RpcEndpointRef;
import org.apache.spark.rpc.RpcEnv;
import org.apache.spark.util.RpcUtils;
import org.apache.spark.util.ThreadUtils;
import org.jspecify.annotations.Nullable;
import scala.PartialFunction;
import scala.reflect.ClassTag$;
import scala.runtime.AbstractPartialFunction;
import scala.runtime.BoxedUnit;

/**
 * Answers tasks from the driver, over Spark's own RPC, with its authentication and encryption.
 * Questions and answers are made of JDK classes, as Spark's RPC cannot load those of a jar given
 * with {@code --jars}.
 */
public final class DriverService {
  private static final LoadingCache<String, RpcEndpointRef> CONNECTIONS =
      Caffeine.newBuilder()
          .maximumSize(16)
          .build(
              name -> RpcUtils.makeDriverRef(name, SparkEnv.get().conf(), SparkEnv.get().rpcEnv()));

  private final BiFunction<String, Object, Object> answer;
  private @Nullable Endpoint current;

  /** {@code answer} takes a subject and a question, and must not block. */
  public DriverService(BiFunction<String, Object, Object> answer) {
    this.answer = answer;
  }

  /** Returns the service's address, starting it once for each Spark context. */
  public synchronized String start() {
    RpcEnv rpcEnv = SparkEnv.get().rpcEnv();
    if (current == null || !current.rpcEnv.equals(rpcEnv)) {
      Endpoint endpoint = new Endpoint(rpcEnv);
      rpcEnv.setupEndpoint(endpoint.name, endpoint);
      current = endpoint;
    }
    return current.name;
  }

  /** May block, unlike the connection's questions. */
  public static Connection connect(String address) {
    return new Connection(CONNECTIONS.get(address));
  }

  /** A line to a service. Spark's RPC timeout bounds each question. */
  public record Connection(RpcEndpointRef driver) {
    /** {@code purpose} completes "Cannot …". */
    public <T> CompletableFuture<T> ask(
        String purpose, String subject, Object question, Class<T> type) {
      CompletableFuture<T> answer = new CompletableFuture<>();
      driver
          .<T>ask(
              new AbstractMap.SimpleImmutableEntry<>(subject, question),
              ClassTag$.MODULE$.apply(type))
          .onComplete(
              reply ->
                  reply.isSuccess()
                      ? answer.complete(reply.get())
                      : answer.completeExceptionally(
                          new ConnectorException(
                              "Cannot " + purpose + ", as the Spark driver does not answer.",
                              reply.failed().get())),
              ThreadUtils.sameThread());
      return answer;
    }
  }

  private final class Endpoint implements RpcEndpoint {
    /** Unique, since several class loaders may each hold a copy of the connector. */
    private final String name = "spark-cosmos-" + UUID.randomUUID();

    private final RpcEnv rpcEnv;

    Endpoint(RpcEnv rpcEnv) {
      this.rpcEnv = rpcEnv;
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
          context.reply(answer.apply((String) request.getKey(), request.getValue()));
          return BoxedUnit.UNIT;
        }
      };
    }
  }
}
