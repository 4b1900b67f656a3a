package io.sparkcosmos.core.option;

import static java.time.temporal.ChronoField.HOUR_OF_DAY;

import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeFormatterBuilder;
import java.time.format.ResolverStyle;
import java.time.temporal.TemporalAccessor;
import java.time.temporal.TemporalQueries;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * Where a change feed starts.
 *
 * @param time null for the beginning, and for now
 * @param zone null if the time was given without one
 */
public record FeedStart(boolean isNow, @Nullable LocalDateTime time, @Nullable ZoneId zone) {
  private static final DateTimeFormatter TIME =
      new DateTimeFormatterBuilder()
          .parseCaseInsensitive()
          .append(DateTimeFormatter.ISO_LOCAL_DATE)
          .optionalStart()
          .appendPattern("['T'][ ]")
          .append(DateTimeFormatter.ISO_LOCAL_TIME)
          .appendPattern("[ ][XXX][XX][X][VV]")
          .optionalEnd()
          .parseDefaulting(HOUR_OF_DAY, 0)
          .toFormatter(Locale.ROOT)
          .withResolverStyle(ResolverStyle.STRICT);

  static FeedStart parse(String text) {
    if (text.equalsIgnoreCase("Beginning") || text.equalsIgnoreCase("Now")) {
      return new FeedStart(text.equalsIgnoreCase("Now"), null, null);
    }
    TemporalAccessor parsed = TIME.parse(text);
    return new FeedStart(false, LocalDateTime.from(parsed), parsed.query(TemporalQueries.zone()));
  }

  /** The second in which the first wanted change may lie; 0 if there is no such bound. */
  public long epochSecond(ZoneId sessionZone) {
    return time == null
        ? 0
        : Math.max(0, time.atZone(zone == null ? sessionZone : zone).toEpochSecond());
  }
}
