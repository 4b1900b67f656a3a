package io.sparkcosmos.core.option;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class OptionsTest {
  @Test
  void secretsAreNeverPrinted() {
    Options options =
        Options.parse(
            Map.of("spark.cosmos.ACCOUNTKEY", "hunter2", "spark.cosmos.database", "shop"));

    assertThat(options.get(ConnectionOptions.KEY)).isEqualTo("hunter2");
    assertThat(options).hasToString("{spark.cosmos.database=shop}");
  }

  @Test
  void twoSpellingsMustAgree() {
    assertThatThrownBy(
            () -> Options.parse(Map.of("spark.cosmos.database", "a", "spark.cosmos.Database", "b")))
        .hasMessageContaining("given twice");
  }

  @ParameterizedTest
  @ValueSource(strings = {"Restrictive", "restrictive", " RESTRICTIVE\r\n"})
  void choicesIgnoreCaseAndSpace(String text) {
    assertThat(Options.NONE.with(ReadOptions.PARTITIONING, text).get(ReadOptions.PARTITIONING))
        .isEqualTo(ReadOptions.Partitioning.RESTRICTIVE);
  }

  @Test
  void namesOfOtherProductsAreIgnored() {
    assertThat(Options.parse(Map.of("spark.sql.shuffle.partitions", "x"))).isEqualTo(Options.NONE);
  }
}
