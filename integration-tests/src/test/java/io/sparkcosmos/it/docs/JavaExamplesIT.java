package io.sparkcosmos.it.docs;

import static org.assertj.core.api.Assertions.assertThat;

import io.sparkcosmos.catalog.CosmosItemsDataSource;
import io.sparkcosmos.emulator.CosmosEmulator;
import io.sparkcosmos.emulator.EmulatorSettings;
import io.sparkcosmos.emulator.Fault;
import io.sparkcosmos.emulator.RequestKind;
import io.sparkcosmos.emulator.When;
import io.sparkcosmos.it.SharedSpark;
import io.sparkcosmos.it.SqlTest;
import io.sparkcosmos.udf.GetFeedRangeForPartitionKeyValue;
import io.sparkcosmos.udf.GetFeedRangesForContainer;
import java.net.URI;
import java.util.Map;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.types.DataTypes;
import org.junit.jupiter.api.Test;

/** Holds the manual's Java blocks, as {@link PagesIT} checks. */
class JavaExamplesIT extends SqlTest {
  private static final String KEY = "{\"paths\":[\"/tenant\"],\"kind\":\"Hash\",\"version\":2}";

  @Test
  void udfClass() {
    spark
        .udf()
        .register("GetFeedRange", new GetFeedRangeForPartitionKeyValue(), DataTypes.StringType);

    assertThat(rows("SELECT GetFeedRange('" + KEY + "', 'a')"))
        .containsExactly("3A5381E1114EB8D3FCC90795045B49B7-3A5381E1114EB8D3FCC90795045B49B8");
  }

  @Test
  void helpersThatAskTheService() {
    container("t", KEY, 2, "{'id':'a','tenant':'acme'}", "{'id':'b','tenant':'initech'}");
    Map<String, String> options = options("t");

    String[] ranges = GetFeedRangesForContainer.ranges(options, 8);
    Dataset<Row> keys = spark.sql("SELECT * FROM VALUES ('acme'), ('globex') AS k(tenant)");
    Dataset<Row> orders = CosmosItemsDataSource.readManyByPartitionKeys(keys, options);

    assertThat(ranges).hasSize(8);
    assertThat(rows(orders)).containsExactly("a|acme");
  }

  @Test
  void anEmulatorOfOnesOwn() {
    try (CosmosEmulator emulator = CosmosEmulator.start(EmulatorSettings.defaults())) {
      emulator.createContainer("shop", "orders", "{\"paths\":[\"/tenant\"],\"version\":2}", 4);
      emulator.put("shop", "orders", "{\"id\":\"o1\",\"tenant\":\"acme\"}");
      scan(emulator.endpoint(), emulator.key()); // The code under test.
      assertThat(emulator.requests().count(RequestKind.QUERY)).isEqualTo(4);
    }
  }

  @Test
  void faults() {
    try (CosmosEmulator emulator = CosmosEmulator.start(EmulatorSettings.defaults())) {
      emulator.createContainer("shop", "orders", KEY, 1);
      SparkSession spark = SharedSpark.newSession();
      spark
          .conf()
          .set(SharedSpark.CATALOG_OPTION + "accountEndpoint", emulator.endpoint().toString());
      spark.conf().set(SharedSpark.CATALOG_OPTION + "accountKey", emulator.key());
      String rival = json("{'id':'o2','tenant':'acme'}");
      long seed = 1;

      emulator
          .faults("shop", "orders")
          .on(When.writes().once(), Fault.dropRequest())
          .on(When.writes().once(), Fault.after(() -> emulator.put("shop", "orders", rival)))
          .on(When.writes().withProbability(0.1, seed), Fault.failAfterCommit(503));
      spark.sql("INSERT INTO cosmos.shop.orders SELECT 'o1' id, 'acme' tenant");
      assertThat(emulator.requests().fired("shop", "orders", "dropRequest")).isEqualTo(1);

      assertThat(emulator.documents("shop", "orders")).hasSize(2);
    }
  }

  private void scan(URI endpoint, String key) {
    spark
        .read()
        .format("cosmos.oltp")
        .schema("id STRING")
        .option("spark.cosmos.accountEndpoint", endpoint.toString())
        .option("spark.cosmos.accountKey", key)
        .option("spark.cosmos.database", "shop")
        .option("spark.cosmos.container", "orders")
        .load()
        .collectAsList();
  }
}
