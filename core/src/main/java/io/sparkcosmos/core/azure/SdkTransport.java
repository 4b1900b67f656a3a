package io.sparkcosmos.core.azure;

import com.azure.core.credential.AccessToken;
import com.azure.core.credential.AzureKeyCredential;
import com.azure.core.credential.SimpleTokenCache;
import com.azure.core.credential.TokenCredential;
import com.azure.cosmos.DirectConnectionConfig;
import com.azure.cosmos.GatewayConnectionConfig;
import com.azure.cosmos.implementation.Configs;
import com.azure.cosmos.implementation.ConnectionPolicy;
import com.azure.cosmos.implementation.GlobalEndpointManager;
import com.azure.cosmos.implementation.HttpConstants;
import com.azure.cosmos.implementation.NotFoundException;
import com.azure.cosmos.implementation.OperationType;
import com.azure.cosmos.implementation.RequestVerb;
import com.azure.cosmos.implementation.ResourceType;
import com.azure.cosmos.implementation.RxDocumentClientImpl;
import com.azure.cosmos.implementation.RxDocumentServiceRequest;
import com.azure.cosmos.implementation.RxDocumentServiceResponse;
import com.azure.cosmos.implementation.RxGatewayStoreModel;
import com.azure.cosmos.implementation.RxStoreModel;
import com.azure.cosmos.implementation.caches.RxPartitionKeyRangeCache;
import com.azure.cosmos.implementation.directconnectivity.StoreResponse;
import com.azure.cosmos.implementation.http.HttpClient;
import com.azure.cosmos.implementation.http.HttpClientConfig;
import com.azure.cosmos.implementation.http.HttpHeaders;
import com.azure.cosmos.implementation.http.HttpRequest;
import com.azure.cosmos.implementation.http.HttpResponse;
import com.azure.cosmos.implementation.http.HttpTransportSerializer;
import com.azure.cosmos.implementation.routing.PartitionKeyInternal;
import com.azure.cosmos.models.CosmosClientTelemetryConfig;
import com.fasterxml.jackson.databind.node.MissingNode;
import com.github.benmanes.caffeine.cache.Caffeine;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufUtil;
import io.netty.buffer.Unpooled;
import io.netty.handler.codec.http.HttpMethod;
import io.sparkcosmos.core.client.ContainerName;
import io.sparkcosmos.core.client.ContainerRef;
import io.sparkcosmos.core.client.PhysicalRange;
import io.sparkcosmos.core.client.RangeMap;
import io.sparkcosmos.core.client.Status;
import io.sparkcosmos.core.key.FeedRange;
import io.sparkcosmos.core.option.ConnectionOptions;
import io.sparkcosmos.core.option.ReadOptions.Consistency;
import java.lang.ref.Cleaner;
import java.lang.reflect.Method;
import java.net.URI;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.apache.commons.lang3.reflect.FieldUtils;
import org.jspecify.annotations.Nullable;
import reactor.core.publisher.Mono;
import reactor.core.publisher.Sinks;

/**
 * Sends single requests on the SDK's transport, beneath its query pipelines and retry policies. The
 * SDK still signs them, picks the region and replica, and keeps session tokens. This is the only
 * class that touches its internals; SdkInternalsTest lists what an upgrade must keep true.
 */
final class SdkTransport {
  static {
    // Else each new client asks the cloud's metadata address which machine it is on.
    System.setProperty("COSMOS.DISABLE_IMDS_ACCESS", "true");
  }

  private static final Cleaner CLEANER = Cleaner.create();
  private static final Method STORE_FOR_REQUEST = storeForRequest();
  private static final Duration FIRST_REGION_DEADLINE = Duration.ofSeconds(5);
  private static final Status NOT_WRITE_REGION = new Status(403, 3);
  private static final Status REGION_REMOVED = new Status(403, 1008);
  private static final Status BEHIND_SESSION = new Status(404, 1002);

  private final RxDocumentClientImpl client;
  private final Connection connection;
  private final GlobalEndpointManager regions;
  private final Map<ContainerName, String> resourceIds =
      Caffeine.newBuilder().maximumSize(10_000).<ContainerName, String>build().asMap();

  private SdkTransport(RxDocumentClientImpl client, Connection connection) {
    this.connection = connection;
    this.client = client;
    this.regions = client.getGlobalEndpointManager();
  }

  /** Signs in. The SDK's client is closed when the transport is no longer reachable. */
  static SdkTransport open(Connection connection, Duration deadline) {
    ConnectionPolicy policy = policy(connection);
    Configs configs =
        new Configs() {
          @Override
          public int getGlobalEndpointManagerMaxInitializationTimeInSeconds() {
            return (int) deadline.toSeconds();
          }
        };
    Tokens tokens = connection.signIn().usesKey() ? null : signIn(connection);
    HttpClient http = httpClient(connection, policy, configs);
    RxDocumentClientImpl client = newClient(connection, tokens, policy, configs);
    if (tokens != null) {
      replaceTokenCache(client, tokens);
    }
    Optional<Reply> refusal =
        probe(client, http, connection, deadline).or(() -> initialize(client, http, deadline));
    if (refusal.isPresent()) {
      if (!client.isClosed()) {
        client.close();
      }
      http.shutdown();
      throw Failures.of("connect to " + connection, refusal.get());
    }
    SdkTransport transport = new SdkTransport(client, connection);
    CLEANER.register(transport, client::close);
    return transport;
  }

  /** Gets the first token by itself, so that its failure is not taken for the account's. */
  private static Tokens signIn(Connection connection) {
    Tokens tokens = Tokens.of(connection);
    try {
      tokens.current().block();
      return tokens;
    } catch (SignInFailure e) {
      throw Failures.of("connect to " + connection, e.reply());
    }
  }

  private static void replaceTokenCache(RxDocumentClientImpl client, Tokens tokens) {
    SimpleTokenCache cache =
        new SimpleTokenCache(tokens::current) {
          @Override
          public Mono<AccessToken> getToken() {
            return Mono.defer(tokens::current);
          }
        };
    try {
      FieldUtils.writeDeclaredField(client, "tokenCredentialCache", cache, true);
    } catch (IllegalAccessException | IllegalArgumentException e) {
      throw new LinkageError("This version of azure-cosmos is not supported", e);
    }
  }

  private static ConnectionPolicy policy(Connection connection) {
    GatewayConnectionConfig gateway = GatewayConnectionConfig.getDefaultConfig();
    ConnectionPolicy policy =
        connection.gatewayMode()
            ? new ConnectionPolicy(gateway)
            : new ConnectionPolicy(DirectConnectionConfig.getDefaultConfig(), gateway);
    return policy
        // Regions check ids and ETags by themselves, so every task and retry writes to the first.
        .setMultipleWriteRegionsEnabled(false)
        .setPreferredRegions(connection.preferredRegions())
        .setUserAgentSuffix(connection.userAgentSuffix());
  }

  private static HttpClient httpClient(
      Connection connection, ConnectionPolicy policy, Configs configs) {
    HttpClientConfig config =
        new HttpClientConfig(configs) {
          /** Callers bound what is in flight, so requests wait for a connection and do not fail. */
          @Override
          public Integer getPendingAcquireMaxCount() {
            return Integer.MAX_VALUE;
          }
        };
    return new Wire(
        connection,
        HttpClient.createFixed(
            config
                .withPoolSize(connection.poolSize())
                .withMaxIdleConnectionTimeout(policy.getIdleHttpConnectionTimeout())
                .withHttp2ConnectionConfig(policy.getHttp2ConnectionConfig())));
  }

  /** The public builder offers no way to put our own HTTP client beneath the SDK. */
  private static RxDocumentClientImpl newClient(
      Connection connection, @Nullable Tokens tokens, ConnectionPolicy policy, Configs configs) {
    TokenCredential tokenCredential = tokens == null ? null : scopes -> tokens.current();
    return new RxDocumentClientImpl(
        connection.endpoint(),
        /* masterKeyOrResourceToken= */ null,
        /* permissionFeed= */ null,
        policy,
        /* consistencyLevel= */ null,
        /* readConsistencyStrategy= */ null,
        configs,
        /* cosmosAuthorizationTokenResolver= */ null,
        connection
            .signIn()
            .options()
            .find(ConnectionOptions.KEY)
            .map(AzureKeyCredential::new)
            .orElse(null),
        tokenCredential,
        /* sessionCapturingOverride= */ true,
        /* connectionSharingAcrossClientsEnabled= */ false,
        /* contentResponseOnWriteEnabled= */ false,
        /* metadataCachesSnapshot= */ null,
        /* apiType= */ null,
        new CosmosClientTelemetryConfig(),
        /* clientCorrelationId= */ null,
        /* cosmosEndToEndOperationLatencyPolicyConfig= */ null,
        /* sessionRetryOptions= */ null,
        /* containerProactiveInitConfig= */ null,
        /* defaultCustomSerializer= */ null,
        /* isRegionScopedSessionCapturingEnabled= */ false,
        /* operationPolicies= */ List.of(),
        /* isPerPartitionAutomaticFailoverEnabled= */ false);
  }

  /**
   * The reason not to start, if a first read of the account shows one. The SDK would find a wrong
   * key or address too, but slowly, and with several stack traces in the log.
   */
  private static Optional<Reply> probe(
      RxDocumentClientImpl client, HttpClient http, Connection connection, Duration limit) {
    boolean hasFallback = !connection.preferredRegions().isEmpty();
    Duration deadline = hasFallback ? FIRST_REGION_DEADLINE : limit;
    URI uri = connection.endpoint();
    RxDocumentServiceRequest read =
        RxDocumentServiceRequest.create(
            client, OperationType.Read, ResourceType.DatabaseAccount, "", new HashMap<>());
    read.getHeaders().put(Headers.VERSION, HttpConstants.Versions.CURRENT_VERSION);
    read.getHeaders().put(HttpConstants.HttpHeaders.USER_AGENT, client.getUserAgent());
    return client
        .populateHeadersAsync(read, RequestVerb.GET)
        .map(signed -> new HttpHeaders(signed.getHeaders()))
        .flatMap(headers -> http.send(new HttpRequest(HttpMethod.GET, uri, uri.getPort(), headers)))
        .flatMap(
            response ->
                response
                    .body()
                    .defaultIfEmpty(Unpooled.EMPTY_BUFFER)
                    .map(
                        body ->
                            parse(
                                response.statusCode(),
                                response.headers(),
                                body,
                                true,
                                Parsing.STRICT)))
        .timeout(deadline)
        .onErrorResume(failure -> Mono.just(Failures.reply(failure, true, deadline)))
        .filter(reply -> !reply.status().isSuccess())
        .filter(reply -> !(hasFallback && reply.status().isInDoubt()))
        .blockOptional();
  }

  private static Optional<Reply> initialize(
      RxDocumentClientImpl client, HttpClient http, Duration deadline) {
    try {
      client.init(null, unused -> http);
      return Optional.empty();
    } catch (RuntimeException e) {
      return Optional.of(Failures.reply(e, true, deadline));
    }
  }

  private static Method storeForRequest() {
    try {
      Method method =
          RxDocumentClientImpl.class.getDeclaredMethod(
              "getStoreProxy", RxDocumentServiceRequest.class);
      method.setAccessible(true);
      return method;
    } catch (NoSuchMethodException e) {
      throw new LinkageError("This version of azure-cosmos is not supported", e);
    }
  }

  /** The container's partitions, through the cache that the SDK routes by. */
  Mono<RangeMap> ranges(ContainerRef container, boolean refresh) {
    RxPartitionKeyRangeCache cache = client.getPartitionKeyRangeCache();
    String id = container.resourceId();
    return Mono.defer(
            () ->
                refresh ? cache.refreshAsync(null, id) : cache.tryLookupAsync(null, id, null, null))
        .mapNotNull(holder -> holder.v)
        .switchIfEmpty(Mono.error(NotFoundException::new))
        .doOnNext(alive -> forgetEarlierSession(container))
        .map(
            map ->
                new RangeMap(
                    map.getOrderedPartitionKeyRanges().stream()
                        .map(
                            range ->
                                new PhysicalRange(
                                    range.getId(),
                                    new FeedRange(
                                        range.getMinInclusive(), range.getMaxExclusive())))
                        .toList()))
        .timeout(Request.METADATA_READ_DEADLINE);
  }

  /** The SDK finds tokens by name, and a new container can never catch up with an old one's. */
  private void forgetEarlierSession(ContainerRef container) {
    String earlier = resourceIds.put(container.name(), container.resourceId());
    if (earlier != null && !earlier.equals(container.resourceId())) {
      client.getSession().clearTokenByResourceId(earlier);
    }
  }

  /** Always gives a reply by the request's deadline, if only a stand-in. */
  Mono<Reply> send(Request request) {
    return sendOnce(request, false)
        .flatMap(
            reply ->
                reply.status().equals(BEHIND_SESSION) && request.isRead() && readsElsewhere()
                    ? sendOnce(request, true)
                    : Mono.just(reply));
  }

  Mono<Reply> sendToWriteRegion(Request request) {
    return sendOnce(request, true);
  }

  /** How reads behave that ask for nothing. */
  Consistency accountConsistency() {
    return switch (client.getDefaultConsistencyLevelOfAccount()) {
      case STRONG -> Consistency.GLOBAL_STRONG;
      case BOUNDED_STALENESS -> Consistency.LATEST_COMMITTED;
      case SESSION -> Consistency.SESSION;
      case CONSISTENT_PREFIX, EVENTUAL -> Consistency.EVENTUAL;
    };
  }

  private boolean readsElsewhere() {
    return !regions.getReadEndpoints().get(0).equals(regions.getWriteEndpoints().get(0));
  }

  private Mono<Reply> sendOnce(Request request, boolean toWriteRegion) {
    return Mono.defer(
        () -> {
          RxDocumentServiceRequest sdkRequest = translate(request, toWriteRegion);
          Duration deadline = request.deadline(connection.requestTimeout());
          return client
              .populateHeadersAsync(sdkRequest, httpVerb(request.verb()))
              .flatMap(signed -> process(request, signed))
              .timeout(deadline)
              .onErrorResume(e -> Mono.just(Failures.reply(e, request.isRead(), deadline)))
              .doOnNext(reply -> noteRegionFailure(sdkRequest, reply.status()));
        });
  }

  private RxDocumentServiceRequest translate(Request request, boolean toWriteRegion) {
    RxDocumentServiceRequest sdkRequest =
        RxDocumentServiceRequest.create(
            client,
            operation(request.verb()),
            resource(request.resource()),
            request.path(),
            new HashMap<>(request.headers()));
    connection.additionalHeaders().forEach(sdkRequest.getHeaders()::putIfAbsent);
    sdkRequest.setContentBytes(request.body());
    sdkRequest.requestContext.cosmosDiagnostics = client.createDiagnostics();
    if (request.containerId() == null) {
      sdkRequest.useGatewayMode = true;
    } else {
      // The SDK parses what replicas send, and has only one switch for the whole JVM.
      sdkRequest.useGatewayMode =
          request.parsing().allowsDuplicates() || ChangeFeeds.needsGateway(request);
      sdkRequest.setResourceId(request.containerId());
      sdkRequest.requestContext.resolvedCollectionRid = request.containerId();
      sdkRequest.requestContext.setNRegionSynchronousCommitEnabled(
          regions.getNRegionSynchronousCommitEnabled());
    }
    String key = request.headers().get(Headers.PARTITION_KEY);
    if (key != null) {
      sdkRequest.setPartitionKeyInternal(PartitionKeyInternal.fromJsonString(key));
    }
    sdkRequest.requestContext.routeToLocation(
        toWriteRegion
            ? regions.getWriteEndpoints().get(0)
            : regions.resolveServiceEndpoint(sdkRequest));
    return sdkRequest;
  }

  private Mono<Reply> process(Request request, RxDocumentServiceRequest sdkRequest) {
    RxStoreModel store;
    try {
      store = (RxStoreModel) STORE_FOR_REQUEST.invoke(client, sdkRequest);
    } catch (ReflectiveOperationException e) {
      return Mono.error(e);
    }
    if (store.getClass() != RxGatewayStoreModel.class) {
      return store.processMessage(sdkRequest).map(SdkTransport::reply);
    }
    GatewayExchange exchange = new GatewayExchange((RxGatewayStoreModel) store, request);
    sdkRequest.setHttpTransportSerializer(exchange);
    return Mono.firstWithSignal(
        store.processMessage(sdkRequest).mapNotNull(empty -> exchange.reply).single(),
        exchange.broken.asMono());
  }

  /** Steers the caller's next attempt, as the SDK's retry policy would have steered its own. */
  private void noteRegionFailure(RxDocumentServiceRequest request, Status status) {
    boolean moved = status.equals(NOT_WRITE_REGION) || status.equals(REGION_REMOVED);
    boolean down = status.code() == 503 || status.equals(Reply.TIMED_OUT);
    if (!moved && !(down && regions.getAvailableReadRoutingContexts().size() > 1)) {
      return;
    }
    URI region = request.requestContext.regionalRoutingContextToRoute.getGatewayRegionalEndpoint();
    if (request.isReadOnlyRequest()) {
      regions.markEndpointUnavailableForRead(region);
    } else {
      regions.markEndpointUnavailableForWrite(region);
    }
    regions.refreshLocationAsync(null, moved).onErrorComplete().subscribe();
  }

  private static Reply reply(RxDocumentServiceResponse response) {
    return new Reply(
        new Status(response.getStatusCode(), 0),
        response.getResponseHeaders(),
        Objects.requireNonNullElse(response.getResponseBody(), MissingNode.getInstance()),
        response.getResponsePayloadLength());
  }

  private static Reply parse(
      int status, HttpHeaders headers, ByteBuf body, boolean isRead, Parsing parsing) {
    return Reply.parse(
        status, headers.toLowerCaseMap(), ByteBufUtil.getBytes(body), isRead, parsing);
  }

  private static OperationType operation(Request.Verb verb) {
    return switch (verb) {
      case READ -> OperationType.Read;
      case LIST -> OperationType.ReadFeed;
      case QUERY -> OperationType.Query;
      case CREATE -> OperationType.Create;
      case REPLACE -> OperationType.Replace;
      case DELETE -> OperationType.Delete;
      case BATCH -> OperationType.Batch;
    };
  }

  private static RequestVerb httpVerb(Request.Verb verb) {
    return switch (verb) {
      case READ, LIST -> RequestVerb.GET;
      case QUERY, CREATE, BATCH -> RequestVerb.POST;
      case REPLACE -> RequestVerb.PUT;
      case DELETE -> RequestVerb.DELETE;
    };
  }

  private static ResourceType resource(Request.Resource resource) {
    return switch (resource) {
      case DATABASE -> ResourceType.Database;
      case CONTAINER -> ResourceType.DocumentCollection;
      case OFFER -> ResourceType.Offer;
      case DOCUMENT -> ResourceType.Document;
    };
  }

  /**
   * One of our requests on its way through the gateway. It takes the reply, or the broken
   * connection, before the SDK sees a failure, which it would log, resend or strip of its results.
   */
  private static final class GatewayExchange implements HttpTransportSerializer {
    private final RxGatewayStoreModel gateway;
    private final Request request;
    private final Sinks.One<Reply> broken = Sinks.one();
    private volatile @Nullable Reply reply;

    GatewayExchange(RxGatewayStoreModel gateway, Request request) {
      this.gateway = gateway;
      this.request = request;
    }

    @Override
    public HttpRequest wrapInHttpRequest(RxDocumentServiceRequest sdkRequest, URI uri)
        throws Exception {
      return new OwnRequest(gateway.wrapInHttpRequest(sdkRequest, uri), this);
    }

    @Override
    public StoreResponse unwrapToStoreResponse(
        String endpoint,
        RxDocumentServiceRequest sdkRequest,
        int status,
        HttpHeaders headers,
        ByteBuf body) {
      Reply parsed = parse(status, headers, body, request.isRead(), request.parsing());
      body.release();
      reply = parsed;
      // Any other failure's token may be that of another container with the same name.
      if (status >= 400 && status != 409 && status != 412 && !parsed.status().isNotFound()) {
        headers.set(Headers.SESSION_TOKEN, null);
      }
      return new StoreResponse(endpoint, status, headers, null, 0);
    }
  }

  private static final class OwnRequest extends HttpRequest {
    private final GatewayExchange exchange;

    OwnRequest(HttpRequest request, GatewayExchange exchange) {
      super(request.httpMethod(), request.uri(), request.port(), request.headers(), request.body());
      this.exchange = exchange;
    }
  }

  /** Every HTTP request passes here, the SDK's own too, so none escapes the connection's rule. */
  private record Wire(Connection connection, HttpClient http) implements HttpClient {
    @Override
    public Mono<HttpResponse> send(HttpRequest request) {
      return http.send(aimed(request));
    }

    @Override
    public Mono<HttpResponse> send(HttpRequest request, Duration timeout) {
      Mono<HttpResponse> response = http.send(aimed(request), timeout);
      if (!(request instanceof OwnRequest own)) {
        return response.flatMap(Wire::quietIfContainerMissing);
      }
      return response.onErrorResume(
          failure -> {
            Sinks.EmitResult unused = own.exchange.broken.tryEmitError(failure);
            return Mono.never();
          });
    }

    /** The SDK logs its diagnostics for this 404, though not for a plain one. */
    private static Mono<HttpResponse> quietIfContainerMissing(HttpResponse response) {
      return response.statusCode() == 404 && "1003".equals(response.headerValue(Headers.SUBSTATUS))
          ? response.body().then(Mono.error(NotFoundException::new))
          : Mono.just(response);
    }

    private HttpRequest aimed(HttpRequest request) {
      connection.additionalHeaders().forEach(request.headers()::set);
      URI wanted = request.uri();
      String path =
          request instanceof OwnRequest own
                  && own.exchange.request.resource() != Request.Resource.OFFER
              ? Links.encode(own.exchange.request.path())
              : wanted.getRawPath()
                  + (wanted.getRawQuery() == null ? "" : "?" + wanted.getRawQuery());
      URI uri = connection.destination(wanted, path);
      return request.withUri(uri).withPort(uri.getPort() >= 0 ? uri.getPort() : 443);
    }

    @Override
    public void shutdown() {
      http.shutdown();
    }
  }
}
