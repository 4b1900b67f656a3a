package io.sparkcosmos.thrift;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class NamePatternTest {
  private static final List<String> NAMES = List.of("Orders", "orders", "a_b", "a-b", "a.b", "50%");

  @ParameterizedTest
  @CsvSource({
    ", Orders orders a_b a-b a.b 50%",
    "'', Orders orders a_b a-b a.b 50%",
    "Orders, Orders",
    "ORDERS, Orders orders",
    "Ord%, Orders orders",
    "%r%r%, Orders orders",
    "a_b, a_b a-b a.b",
    "a\\_b, a_b",
    "a.b, a.b",
    "%\\%, 50%",
    "order, ''",
    "orders_, ''",
    "a\\, ''"
  })
  void selects(String pattern, String expected) {
    assertThat(String.join(" ", NamePattern.of(pattern).select(NAMES, name -> name)))
        .isEqualTo(expected);
  }

  @Test
  void aLiteralHasNoWildcards() {
    assertThat(NamePattern.literal("A_B").select(NAMES, name -> name)).containsExactly("a_b");
  }
}
