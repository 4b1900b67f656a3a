package io.sparkcosmos.benchmark;

import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.sparkcosmos.benchmark.measure.Contender;
import io.sparkcosmos.benchmark.measure.Result;
import io.sparkcosmos.benchmark.measure.Spread;
import java.math.BigDecimal;
import java.math.MathContext;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The results as JSON, and as Markdown tables. */
record Report(Map<String, Result> results) {
  String json() {
    ObjectMapper mapper = new ObjectMapper();
    ObjectNode json = mapper.createObjectNode();
    results.forEach(
        (name, result) -> {
          ObjectNode scenario = json.putObject(name);
          if (result instanceof Result.Comparison comparison) {
            scenario.put("ratio", comparison.ratio()).put("aim", comparison.aim());
            scenario.put("unit", comparison.unit());
            comparison
                .costs()
                .forEach((who, cost) -> scenario.set(who.label(), mapper.valueToTree(cost)));
          } else if (result instanceof Result.Figures figures) {
            scenario.putNull("ratio").set("figures", mapper.valueToTree(figures.values()));
          }
        });
    return json.toPrettyString() + "\n";
  }

  String tables() {
    StringBuilder compared = new StringBuilder();
    StringBuilder alone = new StringBuilder();
    results.forEach(
        (name, result) -> {
          if (result instanceof Result.Comparison comparison) {
            compared.append("| `" + name + "` | " + comparison.unit());
            for (Contender contender : Contender.values()) {
              compared.append(" | ").append(text(comparison.costs().get(contender)));
            }
            compared.append(
                " | **" + text(comparison.ratio()) + "** | " + text(comparison.aim()) + " |\n");
          } else if (result instanceof Result.Figures figures) {
            figures
                .values()
                .forEach(
                    (label, value) ->
                        alone.append("| `%s` | %s | %s |\n".formatted(name, label, text(value))));
          }
        });
    return Stream.of(
            table(
                compared,
                "Scenario",
                "Measure",
                "spark-cosmos",
                "SDK baseline",
                "Floor",
                "Ratio",
                "Aim"),
            table(alone, "Scenario", "Measure", "spark-cosmos"))
        .filter(table -> !table.isEmpty())
        .collect(Collectors.joining("\n"));
  }

  private static String table(StringBuilder rows, String... titles) {
    return rows.isEmpty()
        ? ""
        : "| " + String.join(" | ", titles) + " |\n" + "|---".repeat(titles.length) + "|\n" + rows;
  }

  private static String text(@Nullable Spread spread) {
    if (spread == null) {
      return "";
    }
    return spread.min() == spread.max()
        ? text(spread.median())
        : "%s (%s to %s)".formatted(text(spread.median()), text(spread.min()), text(spread.max()));
  }

  /** Three digits, but a count in full. */
  static String text(double value) {
    return value >= 100
        ? String.format(Locale.ROOT, "%,.0f", value)
        : BigDecimal.valueOf(value).round(new MathContext(3)).stripTrailingZeros().toPlainString();
  }
}
