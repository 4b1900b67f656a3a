package io.sparkcosmos.benchmark;

import com.google.errorprone.annotations.FormatMethod;
import io.sparkcosmos.benchmark.measure.Result;
import java.util.Locale;
import java.util.Map;

/** The ratios as bars on a logarithmic scale, in SVG. */
final class Chart {
  private static final int LEFT = 170;
  private static final int TOP = 50;
  private static final int ROW = 30;
  private static final int DECADE = 230;

  private Chart() {}

  static String of(Map<String, Result> results) {
    StringBuilder bars = new StringBuilder();
    int y = TOP;
    for (Map.Entry<String, Result> entry : results.entrySet()) {
      if (entry.getValue() instanceof Result.Comparison comparison) {
        bars.append(bar(entry.getKey(), comparison, y));
        y += ROW;
      }
    }
    StringBuilder grid = new StringBuilder();
    for (int ratio : new int[] {1, 2, 5, 10, 20, 50, 100}) {
      grid.append(
          format(
              """
              <path d="M%d %dV%d" stroke="#ddd"/><text x="%1$d" y="%d" text-anchor="middle">%d</text>
              """,
              x(ratio), TOP - 6, y, y + 16, ratio));
    }
    return format(
        """
        <svg xmlns="http://www.w3.org/2000/svg" width="700" height="%d" font-family="sans-serif" font-size="13">
        <rect width="100%%" height="100%%" fill="#fff"/>
        <text x="10" y="24" font-weight="bold">SDK baseline ÷ spark-cosmos, against the emulator. Higher is better; the mark is the aim.</text>
        %s%s</svg>
        """,
        y + 28, grid, bars);
  }

  private static String bar(String name, Result.Comparison comparison, int y) {
    int end = x(comparison.ratio());
    int aim = x(comparison.aim());
    return format(
        """
        <text x="%d" y="%d" text-anchor="end">%s</text><rect x="%d" y="%d" width="%d" height="20" fill="#4c8dc9"/>
        <path d="M%d %dv26" stroke="#000" stroke-width="2"/><text x="%d" y="%2$d">%s</text>
        """,
        LEFT - 10,
        y + 15,
        name,
        Math.min(LEFT, end),
        y,
        Math.abs(end - LEFT),
        aim,
        y - 3,
        Math.max(end, aim) + 6,
        Report.text(comparison.ratio()));
  }

  private static int x(double ratio) {
    return LEFT + (int) Math.round(DECADE * Math.log10(ratio));
  }

  @FormatMethod
  private static String format(String template, Object... values) {
    return String.format(Locale.ROOT, template, values);
  }
}
