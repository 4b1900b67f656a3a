package io.sparkcosmos.core.option;

import java.util.List;

/**
 * The ways to give one secret: its text, or a reference to where it is kept.
 *
 * @param env names an environment variable
 * @param alias names an entry of Hadoop's credential providers
 */
public record SecretForms(Option<?> text, Option<String> env, Option<String> alias) {
  public static final List<SecretForms> ALL =
      Option.declaredIn(ConnectionOptions.class).stream()
          .filter(option -> option.type().secret())
          .map(SecretForms::of)
          .toList();

  private static SecretForms of(Option<?> secret) {
    String name = secret.name().substring(Option.PREFIX.length());
    return new SecretForms(
        secret,
        Option.of(
            name + ".env",
            OptionType.TEXT,
            "The driver's environment variable that holds `" + name + "`."),
        Option.of(
            name + ".alias",
            OptionType.TEXT,
            "The alias of `" + name + "` in Hadoop's credential provider."));
  }

  public List<Option<?>> references() {
    return List.of(env, alias);
  }

  public List<Option<?>> all() {
    return List.of(text, env, alias);
  }
}
