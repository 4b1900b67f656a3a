package io.sparkcosmos.it;

import static io.sparkcosmos.catalog.CosmosItemsDataSource.readMany;
import static io.sparkcosmos.catalog.CosmosItemsDataSource.readManyByPartitionKeys;
import static org.assertj.core.api.Assertions.assertThat;

import io.sparkcosmos.udf.GetCosmosItemIdentityValue;
import io.sparkcosmos.udf.GetCosmosPartitionKeyValue;
import io.sparkcosmos.udf.GetFeedRangesForContainer;
import java.util.List;
import java.util.Map;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructType;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class ReadManyIT extends SqlTest {
  private static final StructType N = StructType.fromDDL("n INT");

  @BeforeEach
  void fill() {
    spark.udf().register("item", new GetCosmosItemIdentityValue(), DataTypes.StringType);
    spark.udf().register("pk", new GetCosmosPartitionKeyValue(), DataTypes.StringType);
    container(
        "t",
        "{'paths':['/k'],'kind':'Hash','version':2}",
        3,
        "{'id':'a','k':'7','n':1}",
        "{'id':'a','k':7,'n':2}",
        "{'id':'b','k':7,'n':3}",
        "{'id':'a','k':null,'n':4}",
        "{'id':'a','n':5}",
        "{'id':'x).pk([','k':true,'n':6}");
  }

  private List<String> lookedUp(Dataset<Row> result) {
    assertThat(result.queryExecution().executedPlan().toString())
        .contains("CosmosLookupJoin")
        .doesNotContain("BatchScan");
    return rows(result);
  }

  @Test
  void identitiesAreSpeltAsMicrosoftsAre() {
    assertThat(
            rows("SELECT item('a', struct('x', 1)), item('a', 2.5), pk(array('x', 'y')), pk(NULL)"))
        .containsExactly(json("id(a).pk(['x',1])|id(a).pk([2.5])|pk(['x','y'])|pk([null])"));
    failure("SELECT item('a', NULL)").contains("array(NULL)");
  }

  @Test
  void eachNamedDocumentComesOnceAndKeysKeepTheirTypes() {
    Dataset<Row> wanted =
        spark.sql(
            "SELECT explode(array(item('a', 7), item('a', 7.0), item('a', struct()),"
                + " item('x).pk([', true), item('missing', 7))) _itemIdentity");
    assertThat(lookedUp(readMany(wanted, options("t"), N)))
        .containsExactlyInAnyOrder("2", "5", "6");
    assertThat(lookedUp(readMany(spark.sql("SELECT 'a' id, '7' k"), options("t"))))
        .containsExactly("a|7|1");
  }

  @Test
  void nullHandlingSaysWhichDocumentsANullMeans() {
    Dataset<Row> wanted = spark.sql("SELECT * FROM VALUES (7), (7), (NULL) AS w(k)");
    Map<String, String> options = options("t");
    assertThat(lookedUp(readManyByPartitionKeys(wanted, options, N)))
        .containsExactlyInAnyOrder("2", "3", "4");
    options.put("spark.cosmos.read.readManyByPk.nullHandling", "None");
    assertThat(lookedUp(readManyByPartitionKeys(wanted, options, N)))
        .containsExactlyInAnyOrder("2", "3", "5");
  }

  @Test
  void hierarchicalKeysAndPrefixesMayOverlap() {
    container(
        "h",
        "{'paths':['/o/a','/o/b'],'kind':'MultiHash','version':2}",
        2,
        "{'id':'1','o':{'a':'x','b':1},'n':1}",
        "{'id':'2','o':{'a':'x','b':2},'n':2}",
        "{'id':'3','o':{'a':'y','b':1},'n':3}",
        "{'id':'4','o':{'a':'y','b':2},'n':4}");
    Dataset<Row> wanted =
        spark.sql(
            "SELECT explode(array(pk('x'), pk(struct('x', 1)), pk(struct('y', 2)))) _partitionKeyIdentity");
    assertThat(lookedUp(readManyByPartitionKeys(wanted, options("h"), N)))
        .containsExactlyInAnyOrder("1", "2", "4");
  }

  @Test
  void idAloneServesOnlyTheKeyId() {
    container("byId", "{'paths':['/id'],'kind':'Hash'}", 2, "{'id':'a','n':1}", "{'id':'b','n':2}");
    Dataset<Row> wanted = spark.sql("SELECT 'a' id");
    assertThat(lookedUp(readMany(wanted, options("byId"), N))).containsExactly("1");
    failure(() -> readMany(wanted, options("t"), N)).contains("/k", "_itemIdentity");
    failure(() -> readMany(spark.sql("SELECT 'a' _itemIdentity"), options("t"), N).collect())
        .contains("not an item identity");
  }

  @Test
  void feedRangesAreEqualPartsOrThePhysicalOnes() {
    assertThat(GetFeedRangesForContainer.ranges(options("t"), 2))
        .containsExactly(
            "-1FFFFFFFFFFFFFFFFFFFFFFFFFFFFFFF", "1FFFFFFFFFFFFFFFFFFFFFFFFFFFFFFF-FF");
    scala.collection.immutable.Map<String, String> options =
        org.apache.spark.api.python.PythonUtils.toScalaMap(options("t"));
    assertThat(new GetFeedRangesForContainer().call(options, scala.Option.empty()))
        .hasSize(3)
        .containsExactlyElementsOf(
            rows("SELECT feed_range FROM cosmos." + database + ".t.feed_ranges"));
  }
}
