package io.sparkcosmos.catalog.infer;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.node.TextNode;
import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import io.sparkcosmos.catalog.codec.DefaultedDates;
import io.sparkcosmos.catalog.codec.DefaultedDates.Column;
import io.sparkcosmos.catalog.target.Target;
import io.sparkcosmos.core.client.ContainerRef;
import io.sparkcosmos.core.error.ConnectorException;
import io.sparkcosmos.core.option.CatalogOptions;
import io.sparkcosmos.core.option.ConnectionOptions;
import io.sparkcosmos.core.option.ValueOptions;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import org.apache.spark.sql.types.StructType;

/**
 * Keeps a write from putting ISO text where the application, or Microsoft's connector, keeps
 * numbers. Only a pass is remembered, so a container that was put right is writable at once.
 */
public final class DateFormCheck {
  private static final int DOCUMENTS_PER_PARTITION = 100;
  private static final int MAX_REMEMBERED = 10_000;

  private record Checked(Optional<String> endpoint, ContainerRef container, List<String> path) {
    Checked(Target target, Column column) {
      this(
          target.options().find(ConnectionOptions.ENDPOINT),
          target.container(),
          column.properties());
    }
  }

  private static final Cache<Checked, Long> PASSED_AT_NANOS =
      Caffeine.newBuilder().maximumSize(MAX_REMEMBERED).build();

  private DateFormCheck() {}

  /** Throws a {@link ConnectorException} if a date with no chosen form is stored as a number. */
  public static void check(Target target, StructType written) {
    long now = System.nanoTime();
    List<Column> columns =
        DefaultedDates.of(target, written).stream()
            .filter(column -> !passedLately(target, column, now))
            .toList();
    if (columns.isEmpty()) {
      return;
    }
    List<Set<Column>> found =
        new Sampler(target.client(), Sampler.select(selection(columns)))
            .drawFromEach(
                DOCUMENTS_PER_PARTITION,
                HashSet::new,
                (numeric, document) ->
                    columns.stream().filter(c -> c.isNumberIn(document)).forEach(numeric::add));
    for (Column column : columns) {
      if (found.stream().anyMatch(numeric -> numeric.contains(column))) {
        throw mixing(target, column);
      }
      PASSED_AT_NANOS.put(new Checked(target, column), now);
    }
  }

  /** Makes the next write sample the container again. */
  public static void forget(ContainerRef container) {
    PASSED_AT_NANOS.asMap().keySet().removeIf(checked -> checked.container().equals(container));
  }

  private static boolean passedLately(Target target, Column column, long now) {
    Long passedAt = PASSED_AT_NANOS.getIfPresent(new Checked(target, column));
    int seconds = target.options().get(CatalogOptions.CACHE_SECONDS);
    return passedAt != null && Math.abs(now - passedAt) < TimeUnit.SECONDS.toNanos(seconds);
  }

  /** No filter: on a path without an index, a search for numbers would read the whole container. */
  private static String selection(List<Column> columns) {
    return columns.stream()
        .map(column -> TextNode.valueOf(column.properties().get(0)).toString())
        .distinct()
        .map(literal -> literal + ": c[" + literal + "]")
        .collect(joining(", ", "VALUE {", "}"));
  }

  private static ConnectorException mixing(Target target, Column column) {
    return new ConnectorException(
        "Cannot write "
            + column.name()
            + " to "
            + target
            + " as ISO text: its documents hold numbers there. To keep to numbers, "
            + column.advice()
            + ". If Microsoft's connector wrote them, set "
            + ValueOptions.DATE_MODE
            + " to the value it had, which unless changed was Default. To write text anyway, set"
            + " that option to Iso.");
  }
}
