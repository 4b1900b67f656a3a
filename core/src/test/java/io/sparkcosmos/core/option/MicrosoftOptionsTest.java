package io.sparkcosmos.core.option;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.sparkcosmos.core.error.ConnectorException;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvFileSource;

class MicrosoftOptionsTest {
  @ParameterizedTest
  @CsvFileSource(resources = "/microsoft-options.csv", delimiter = ';')
  void everyOptionIsHonouredNeedlessOrRefusedWithItsReason(String fate, String name, String value) {
    for (String spelling :
        List.of(Option.PREFIX + name, (Option.PREFIX + name).toUpperCase(Locale.ROOT))) {
      Map<String, String> given = Map.of(spelling, value == null ? "" : value);
      switch (fate) {
        case "honoured" ->
            assertThat(Options.parse(given).isSet(OptionCatalog.lookUp(spelling).orElseThrow()))
                .isTrue();
        // Nothing is kept of it, so a secret among these cannot be printed or saved.
        case "needless" -> assertThat(Options.parse(given)).isEqualTo(Options.NONE);
        case "refused" ->
            assertThatThrownBy(() -> Options.parse(given))
                .isInstanceOf(ConnectorException.class)
                .hasMessageMatching(".*(plug-in class|Azure Monitor|Delete that checkpoint).*")
                .hasMessageNotContaining("InstrumentationKey");
        default -> throw new AssertionError(fate);
      }
    }
  }
}
