package io.sparkcosmos.core.text;

/** Numbers with their nouns. */
public final class Counts {
  private Counts() {}

  /** "1 row" or "2 rows", for a noun whose plural adds an s. */
  public static String counted(long count, String noun) {
    return count + " " + noun + (count == 1 ? "" : "s");
  }
}
