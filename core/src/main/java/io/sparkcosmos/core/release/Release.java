package io.sparkcosmos.core.release;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.Objects;

/** The build records the version in a resource, which outlives repackaging into another jar. */
public final class Release {
  public static final String VERSION = readVersion();

  private Release() {}

  private static String readVersion() {
    try (InputStream text = Release.class.getResourceAsStream("version.txt")) {
      return new String(Objects.requireNonNull(text).readAllBytes(), UTF_8).strip();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
