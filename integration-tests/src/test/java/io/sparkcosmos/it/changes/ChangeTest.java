package io.sparkcosmos.it.changes;

import static org.assertj.core.api.Assertions.assertThat;

import io.sparkcosmos.it.SqlTest;
import java.util.Arrays;
import org.junit.jupiter.api.BeforeEach;

/** The base of scripted tests on a table {@code t}, whose documents all have the key "p". */
abstract class ChangeTest extends SqlTest {
  @BeforeEach
  final void createTable() {
    sql(
        "CREATE TABLE t (%s, lines ARRAY<STRUCT<sku: STRING>>) USING cosmos.oltp PARTITIONED BY (pk)"
            .formatted(Data.COLUMNS));
  }

  final void set(String option, Object value) {
    spark.conf().set("spark.cosmos." + option, value.toString());
  }

  /** A document's JSON, from its id and its other properties in single quotes. */
  static String document(String id, String properties) {
    return json(
        "{'id':'" + id + "','pk':'p'" + (properties.isEmpty() ? "" : ",") + properties + "}");
  }

  final void assertDocuments(String... expected) {
    assertThat(documents("t").stream().filter(text -> !text.contains("__tbw")).map(Json::parse))
        .containsExactlyElementsOf(Arrays.stream(expected).map(Json::parse).toList());
  }
}
