package io.sparkcosmos.core.option;

/** How a container without declared columns gets its schema. */
public final class InferenceOptions {
  public static final Option<Boolean> ENABLED =
      Option.of(
          "read.inferSchema.enabled",
          OptionType.BOOLEAN,
          "true",
          "If false, a table without declared columns has only `_rawBody`, `id` and `_ts`.");

  private InferenceOptions() {}
}
