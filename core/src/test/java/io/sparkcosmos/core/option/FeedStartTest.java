package io.sparkcosmos.core.option;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.time.Instant;
import java.time.ZoneId;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class FeedStartTest {
  private static long second(String text) {
    return FeedOptions.START_FROM.parse(text).epochSecond(ZoneId.of("Europe/Oslo"));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "2026-02-09T23:00:00Z",
        " 2026-02-09t23:00:00.999z ",
        "2026-02-09 23:00 UTC",
        "2026-02-10T01:00:00+02:00",
        "2026-02-10 01:00:00 +0200",
        "2026-02-10 01:00:00+02",
        "2026-02-10 08:00:00 Asia/Tokyo",
        "2026-02-10 00:00:00",
        "2026-02-10"
      })
  void readsTheUsualSpellings(String text) {
    assertThat(Instant.ofEpochSecond(second(text))).isEqualTo("2026-02-09T23:00:00Z");
  }

  @ParameterizedTest
  @ValueSource(strings = {"", "yesterday", "02/10/2026", "2026-02-30", "1770678000", "12:00"})
  void refusesWhatIsUnclear(String text) {
    assertThatThrownBy(() -> second(text)).hasMessageContaining("must be Beginning, Now or a time");
  }
}
