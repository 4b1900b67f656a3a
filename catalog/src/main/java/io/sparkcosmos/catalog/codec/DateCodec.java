package io.sparkcosmos.catalog.codec;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.databind.JsonNode;
import io.sparkcosmos.core.json.Numbers;
import io.sparkcosmos.core.option.DateColumn.Form;
import io.sparkcosmos.core.option.OptionType;
import io.sparkcosmos.core.option.Options;
import io.sparkcosmos.core.option.ValueOptions;
import java.io.IOException;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.time.Instant;
import java.time.LocalDate;
import java.time.temporal.ChronoUnit;
import org.apache.spark.sql.catalyst.expressions.SpecializedGetters;
import org.apache.spark.sql.types.DateType;
import org.apache.spark.sql.types.TimestampType;
import org.jspecify.annotations.Nullable;

/** Reads and writes one DATE, TIMESTAMP or TIMESTAMP_NTZ column. Text is read in every form. */
final class DateCodec implements ValueReader, ValueWriter {
  private final Place place;
  private final DateForm form;
  private final long unit;
  private final boolean isDay;
  private final boolean isInstant;
  private final IsoText iso = new IsoText();

  DateCodec(Options options, Place place) {
    this.place = place;
    form = DateForm.of(options, place);
    unit = form.unitMicros();
    isDay = place.type() instanceof DateType;
    isInstant = place.type() instanceof TimestampType;
  }

  @Override
  public @Nullable Object read(JsonNode node) {
    if (node.isTextual()) {
      return iso.parse(node.textValue()) ? parsed() : null;
    }
    try {
      return form.isNumeric() && Numbers.isFinite(node) ? counted(node) : null;
    } catch (ArithmeticException e) {
      return null;
    }
  }

  private Object parsed() {
    if (isDay) {
      return iso.epochDay();
    }
    return isInstant ? iso.instantMicros() : iso.localMicros();
  }

  private Object counted(JsonNode count) {
    if (!isDay) {
      return times(count, unit);
    }
    if (form.form() == Form.EPOCH_DAYS) {
      return Math.toIntExact(times(count, 1));
    }
    Instant instant = Instant.EPOCH.plus(times(count, unit), ChronoUnit.MICROS);
    return Math.toIntExact(LocalDate.ofInstant(instant, form.midnight()).toEpochDay());
  }

  private static long times(JsonNode count, long factor) {
    if (count.isInt() || count.isLong()) {
      return Math.multiplyExact(count.longValue(), factor);
    }
    BigDecimal product = Numbers.value(count).multiply(BigDecimal.valueOf(factor));
    return product.setScale(0, RoundingMode.FLOOR).longValueExact();
  }

  @Override
  public void write(SpecializedGetters row, int ordinal, JsonGenerator out) throws IOException {
    if (form.isNumeric()) {
      out.writeNumber(isDay ? countOfDay(row.getInt(ordinal)) : countOf(row.getLong(ordinal)));
    } else if (isDay) {
      writeText(row.getInt(ordinal), 0, IsoText.DATE_LENGTH, out);
    } else {
      long micros = row.getLong(ordinal);
      writeText(
          Math.floorDiv(micros, IsoText.MICROS_PER_DAY),
          Math.floorMod(micros, IsoText.MICROS_PER_DAY),
          isInstant ? IsoText.INSTANT_LENGTH : IsoText.LOCAL_LENGTH,
          out);
    }
  }

  private void writeText(long day, long micros, int length, JsonGenerator out) throws IOException {
    if (!IsoText.canFormat(day)) {
      throw new Refusal(
          place
              + " is on "
              + LocalDate.ofEpochDay(day)
              + ", outside the years 0000 to 9999 that ISO text holds. Correct it, or "
              + DateForm.advice(place)
              + ".");
    }
    out.writeRawUTF8String(iso.format(day, micros), 0, length);
  }

  private long countOfDay(int day) {
    if (form.form() == Form.EPOCH_DAYS) {
      return day;
    }
    long seconds = LocalDate.ofEpochDay(day).atStartOfDay(form.midnight()).toEpochSecond();
    if (Math.abs(seconds) > Long.MAX_VALUE / IsoText.MICROS_PER_SECOND) {
      throw tooFar();
    }
    return countOf(seconds * IsoText.MICROS_PER_SECOND);
  }

  private long countOf(long micros) {
    if (micros % unit != 0) {
      throw new Refusal(
          place
              + " is "
              + Instant.EPOCH.plus(micros, ChronoUnit.MICROS)
              + ", which is finer than its stored form, "
              + OptionType.spelling(form.form())
              + ". Cut it with date_trunc, or choose a finer form in "
              + ValueOptions.DATE_COLUMNS
              + ".");
    }
    if (!Numbers.isSafe(micros / unit)) {
      throw tooFar();
    }
    return micros / unit;
  }

  private Refusal tooFar() {
    return new Refusal(
        place
            + " is too far from 1970 for "
            + OptionType.spelling(form.form())
            + " to hold it exactly. Choose Iso or a coarser form in "
            + ValueOptions.DATE_COLUMNS
            + ".");
  }
}
