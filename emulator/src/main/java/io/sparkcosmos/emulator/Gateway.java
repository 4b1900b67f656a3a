package io.sparkcosmos.emulator;

import io.sparkcosmos.emulator.query.QueryException;
import io.sparkcosmos.emulator.store.Account;
import io.sparkcosmos.emulator.store.Container;
import io.sparkcosmos.emulator.store.Json;
import io.sparkcosmos.emulator.store.Limits;
import io.sparkcosmos.emulator.store.ServiceException;
import java.lang.System.Logger.Level;
import java.time.Clock;
import java.util.List;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.ThreadLocalRandom;

/** The one place that every request passes, before it has any effect and after it has had all. */
final class Gateway {
  private static final List<String> UNIMPLEMENTED_HEADERS =
      List.of(
          "x-ms-documentdb-pre-trigger-include",
          "x-ms-documentdb-post-trigger-include",
          "x-ms-indexing-directive",
          "x-ms-cosmos-migrate-offer-to-autopilot",
          "x-ms-cosmos-migrate-offer-to-manual-throughput");
  private static final Set<String> STRONGER_LEVELS = Set.of("Strong", "BoundedStaleness");

  private final Account account;
  private final MasterKey key;
  private final RequestLog log;
  private final Clock clock;
  private final Resolver resolver;
  private final MetadataRequests metadata;
  private final QueryRequests queries = new QueryRequests();

  Gateway(Account account, MasterKey key, RequestLog log, EmulatorSettings settings) {
    this.account = account;
    this.key = key;
    this.log = log;
    this.clock = settings.clock();
    this.resolver = new Resolver(account);
    this.metadata = new MetadataRequests(account, resolver, settings.partitions());
  }

  Response handle(Request request) {
    boolean control = request.path().segment(0).equals("_emulator");
    Trace trace = new Trace();
    Response response;
    try {
      response = control ? control(request) : serve(request, trace);
    } catch (ServiceException refusal) {
      response = Response.refusal(refusal);
    } catch (QueryException invalid) {
      response = Response.error(400, 0, String.valueOf(invalid.getMessage()));
    } catch (RuntimeException fault) {
      System.getLogger(Gateway.class.getName()).log(Level.ERROR, "The emulator failed", fault);
      response = Response.error(500, 0, "The emulator failed: " + fault);
    }
    if (!control) {
      log.add(trace.toLogged(request, response, clock.instant()));
    }
    ThreadLocalRandom random = ThreadLocalRandom.current();
    return response
        .header("x-ms-request-charge", Double.toString(response.charge()))
        .header("x-ms-activity-id", new UUID(random.nextLong(), random.nextLong()).toString());
  }

  private Response serve(Request request, Trace trace) {
    if (request.path().segment(0).equals("dbs")) {
      trace.database = request.path().segment(1);
      trace.container = request.path().segment(3);
    }
    key.verify(request);
    check(request);
    return switch (request.kind()) {
      case ACCOUNT -> AccountProperties.answer(request);
      case DATABASE -> metadata.databases(request, trace);
      case CONTAINER -> metadata.containers(request, trace);
      case OFFER -> metadata.offers(request, trace);
      case RANGES -> RangeFeed.answer(request, resolver.container(request, trace));
      case QUERY_PLAN -> QueryPlans.answer(request, resolver.container(request, trace), trace);
      case QUERY -> queries.answer(request, resolver.container(request, trace), trace);
      case READ, WRITE -> PointRequests.answer(request, resolver.container(request, trace), trace);
      case BATCH, BULK ->
          new BatchRequest(request, resolver.container(request, trace), trace).answer();
      case OTHER -> throw request.notImplemented();
    };
  }

  private static void check(Request request) {
    if (request.size() > Limits.REQUEST_BYTES) {
      throw ServiceException.tooLarge("The request is larger than 2 MB.");
    }
    for (String name : UNIMPLEMENTED_HEADERS) {
      if (request.has(name)) {
        throw ServiceException.notImplemented("the header " + name);
      }
    }
    if (STRONGER_LEVELS.contains(request.header("x-ms-consistency-level"))) {
      throw ServiceException.badRequest(
          "A request cannot ask for stronger consistency than the account's, which is Session.");
    }
  }

  private Response control(Request request) {
    ResourcePath path = request.path();
    if (!request.method().equals("POST")
        || path.segments().size() != 4
        || !path.segment(1).equals("split")) {
      throw request.notImplemented();
    }
    Container container = account.container(path.segment(2), path.segment(3));
    container.split();
    return Response.json(
        200, Json.object().put("partitions", container.layout().partitions().size()));
  }
}
