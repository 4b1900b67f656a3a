package io.sparkcosmos.core.option;

import java.util.List;

/** How Spark's values and JSON's map onto each other. */
public final class ValueOptions {
  /** What becomes of a stored value that does not fit its column. */
  public enum Conversion {
    STRICT,
    RELAXED
  }

  /** Which values are left out of a written document. Each omits what the one before it does. */
  public enum Inclusion {
    ALWAYS,
    NON_NULL,
    NON_EMPTY,
    NON_DEFAULT
  }

  /** How dates and timestamps are stored. All but the first are Microsoft's names. */
  public enum DateMode {
    ISO,
    DEFAULT,
    ALWAYS_EPOCH_MILLISECONDS,
    ALWAYS_EPOCH_MILLISECONDS_WITH_SYSTEM_DEFAULT_TIMEZONE
  }

  /** What a NULL in a partition key column is stored as. */
  public enum NullKey {
    REFUSE,
    NULL,
    ABSENT
  }

  public static final Option<Conversion> CONVERSION =
      Option.of(
          "read.schemaConversionMode",
          OptionType.choice(Conversion.class),
          "Strict",
          "A stored value that does not fit its column is an error under `Strict`, and NULL under"
              + " `Relaxed`.");

  public static final Option<Inclusion> INCLUSION =
      Option.of(
          "serialization.inclusionMode",
          OptionType.choice(Inclusion.class),
          "Always",
          "`NonNull` leaves NULLs out of a document, `NonEmpty` also empty strings, binaries,"
              + " arrays and maps, and `NonDefault` also zero and false.");

  public static final Option<DateMode> DATE_MODE =
      Option.of(
          "serialization.dateTimeConversionMode",
          OptionType.choice(DateMode.class),
          "Iso",
          "How dates and timestamps are written, and what a stored number means. `Iso` is text."
              + " `Default` is epoch days for dates and microseconds for timestamps. The others"
              + " are milliseconds, with a date at midnight in UTC or in the JVM's zone.");

  public static final Option<List<DateColumn>> DATE_COLUMNS =
      Option.of(
          "serialization.dateTimeColumns",
          OptionType.list(
              "pairs such as audit.seen=EpochSeconds, with Iso, EpochDays, EpochSeconds,"
                  + " EpochMilliseconds or EpochMicroseconds",
              DateColumn::parse),
          "The stored form of single date and timestamp columns, for reads and writes alike.");

  public static final Option<NullKey> NULL_KEY =
      Option.of(
          "serialization.nullPartitionKey",
          OptionType.choice(NullKey.class),
          "Refuse",
          "Whether a NULL in a partition key column is stored as JSON `Null` or left `Absent`."
              + " The two are different partitions.");

  private ValueOptions() {}
}
