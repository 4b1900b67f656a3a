package io.sparkcosmos.it;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeFalse;

import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class VariantIT extends SqlTest {
  @BeforeEach
  void needsSpark4() {
    assumeFalse(spark.version().startsWith("3."));
  }

  @Test
  void anyValueComesBackAsItWas() {
    String columns =
        " (id STRING, v VARIANT, s STRUCT<a: ARRAY<VARIANT>, m: MAP<STRING, VARIANT>>) USING cosmos.oltp";
    sql("CREATE TABLE t" + columns);
    sql("CREATE TABLE copy" + columns);
    put(
        "t",
        "{'id':'a','s':null}",
        "{'id':'b','v':null,'s':null}",
        "{'id':'c','v':{'a':[1,0.1,'é',true,null,{}],'b':9007199254740992},'s':{'a':[null,[2]],'m':{'k':null}}}");
    assertThat(rows("SELECT id, v IS NULL, is_variant_null(v) FROM t"))
        .containsExactlyInAnyOrder("a|true|false", "b|false|true", "c|false|false");
    assertThat(rows("SELECT id FROM t WHERE v IS NULL")).containsExactly("a");
    assertThat(rows("SELECT id FROM t WHERE v IS NOT NULL")).containsExactlyInAnyOrder("b", "c");
    sql("INSERT INTO copy SELECT * FROM t");
    assertThat(documents("copy")).isEqualTo(documents("t"));
  }

  @Test
  void valuesFollowTheRulesOfTheirTypes() {
    sql("CREATE TABLE t (id STRING, v VARIANT) USING cosmos.oltp");
    for (String number : List.of("9007199254740993", "0.12345678901234567890")) {
      failure("INSERT INTO t VALUES ('a', parse_json('[" + number + "]'))").contains("rounded");
    }
    sql(
        "INSERT INTO t VALUES ('a', CAST(DATE'2026-01-02' AS VARIANT)), ('b', parse_json('19.90'))");
    assertThat(documents("t"))
        .containsExactly(json("{'id':'a','v':'2026-01-02'}"), json("{'id':'b','v':19.9}"));
  }

  @Test
  void patchesTellNullFromAbsent() {
    sql("CREATE TABLE t (id STRING, v VARIANT, x INT) USING cosmos.oltp");
    for (String strategy : List.of("ItemPatch", "ItemBulkUpdate")) {
      put("t", "{'id':'a','v':1,'x':1}", "{'id':'b','v':1}", "{'id':'c','v':1,'x':1}");
      sql("SET spark.cosmos.write.strategy=" + strategy);
      sql(
          "INSERT INTO t VALUES ('a', parse_json('[2]'), NULL), ('b', parse_json('null'), NULL), ('c', NULL, 2)");
      assertThat(documents("t"))
          .containsExactly(
              json("{'id':'a','v':[2],'x':1}"),
              json("{'id':'b','v':null}"),
              json("{'id':'c','v':1,'x':2}"));
    }
  }

  @Test
  void theKeyMayLieInsideOne() {
    container("t", "{'paths':['/v/k'],'kind':'Hash','version':2}", 2);
    for (String strategy : List.of("ItemOverwrite", "ItemPatch")) {
      spark
          .sql("SELECT 'a' AS id, parse_json('{\"k\":\"p\",\"" + strategy + "\":null}') AS v")
          .write()
          .format("cosmos.oltp")
          .options(options("t"))
          .option("spark.cosmos.write.strategy", strategy)
          .option("spark.cosmos.write.patch.defaultOperationType", "Set")
          .mode("append")
          .save();
    }
    assertThat(documents("t"))
        .containsExactly(json("{'id':'a','v':{'ItemOverwrite':null,'k':'p','ItemPatch':null}}"));
  }
}
