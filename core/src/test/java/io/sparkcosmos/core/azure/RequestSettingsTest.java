package io.sparkcosmos.core.azure;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.sun.net.httpserver.Headers;
import io.sparkcosmos.core.budget.TargetThroughput;
import io.sparkcosmos.core.client.ContainerClient;
import io.sparkcosmos.core.client.ContainerName;
import io.sparkcosmos.core.client.Futures;
import io.sparkcosmos.core.client.Operation;
import io.sparkcosmos.core.error.ConnectorException;
import io.sparkcosmos.core.option.ConnectionOptions;
import io.sparkcosmos.core.option.Options;
import io.sparkcosmos.core.option.ReadOptions;
import io.sparkcosmos.core.option.ThroughputOptions;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class RequestSettingsTest {
  private final ContainerName name = TestAccount.filled(1, 1);

  private ContainerClient open(Options options) {
    return TestAccount.open(AzureClients.of(options), name);
  }

  private static Headers last(FaultyProxy proxy) {
    return proxy.seen.get(proxy.seen.size() - 1).headers();
  }

  @Test
  void eachStatementSendsItsOwnHeadersThroughOneClient() throws Exception {
    try (FaultyProxy proxy = new FaultyProxy()) {
      ContainerClient plain = open(proxy.options());
      TestAccount.scan(plain);
      proxy.seen.clear();
      Options options =
          proxy
              .options()
              .with(ThroughputOptions.ENABLED, "true")
              .with(ThroughputOptions.PRIORITY, "low")
              .with(ThroughputOptions.BUCKET, "3")
              .with(ReadOptions.CACHE_STALENESS_MILLIS, "0")
              .with(ReadOptions.CONTINUATION_LIMIT_KB, "2");
      assertThat(TargetThroughput.of(options, () -> 400)).isEmpty();

      TestAccount.scan(open(options));
      assertThat(proxy.seen).as("the container's definition and one page").hasSize(2);
      assertThat(last(proxy).getFirst("x-ms-cosmos-priority-level")).isEqualTo("Low");
      assertThat(last(proxy).getFirst("x-ms-dedicatedgateway-max-age")).isEqualTo("0");
      assertThat(last(proxy).getFirst("x-ms-documentdb-responsecontinuationtokenlimitinkb"))
          .isEqualTo("2");

      TestAccount.transact(
          open(options), TestAccount.write(Operation.Kind.CREATE, TestAccount.document("x", "x")));
      assertThat(last(proxy).getFirst("x-ms-cosmos-priority-level")).isEqualTo("Low");
      assertThat(last(proxy).getFirst("x-ms-cosmos-throughput-bucket")).isEqualTo("3");
      assertThat(last(proxy).getFirst("x-ms-dedicatedgateway-max-age")).isNull();

      TestAccount.scan(plain);
      assertThat(last(proxy).getFirst("x-ms-cosmos-priority-level")).isNull();
      TestAccount.scan(open(options.with(ThroughputOptions.ENABLED, "false")));
      assertThat(last(proxy).getFirst("x-ms-cosmos-throughput-bucket")).isNull();
    }
  }

  @Test
  void additionalHeadersGoWithEveryRequest() throws Exception {
    try (FaultyProxy proxy = new FaultyProxy()) {
      String headers = "{\"x-ms-cosmos-workload-id\": 15, \"X-Team\": \"bi\"}";
      TestAccount.scan(open(proxy.options().with(ConnectionOptions.ADDITIONAL_HEADERS, headers)));

      assertThat(proxy.seen)
          .hasSizeGreaterThan(3)
          .allSatisfy(
              request -> {
                assertThat(request.headers().get("x-ms-cosmos-workload-id")).containsExactly("15");
                assertThat(request.headers().get("x-team")).containsExactly("bi");
              });
    }
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "{\"Authorization\":\"x\"}",
        "{\"If-Match\":\"x\"}",
        "{\"x-ms-documentdb-is-upsert\":true}",
        "{\"x-ms-cosmos-workload-id\":\"many\"}",
        "{\"x-team\":\"a\\r\\nb: c\"}",
        "x-team=bi"
      })
  void headersThatCouldChangeARequestAreRefused(String headers) {
    assertThatThrownBy(() -> Options.NONE.with(ConnectionOptions.ADDITIONAL_HEADERS, headers))
        .isInstanceOf(ConnectorException.class)
        .hasMessageContaining("additionalHeaders");
  }

  @Test
  void aPropertyGivenTwiceIsReadOnlyOnRequest() throws Exception {
    try (FaultyProxy proxy = new FaultyProxy()) {
      ContainerClient strict = open(proxy.options());
      ContainerClient lenient =
          open(proxy.options().with(ReadOptions.ALLOW_DUPLICATE_PROPERTIES, "true"));
      TestAccount.scan(strict);
      String twice = "{'id':'d0','n':1,'n':2}";

      proxy.answerNext(200, 0, twice);
      assertThat(Futures.await(lenient.read("d0", TestAccount.key("d0"))).document().path("n"))
          .hasToString("2");
      proxy.answerNext(200, 0, twice);
      assertThatThrownBy(() -> Futures.await(strict.read("d0", TestAccount.key("d0"))))
          .hasMessageContaining("Duplicate field");
    }
  }
}
