package io.sparkcosmos.catalog.codec;

/** Why a row cannot be written, and the remedy. The encoder adds which row it is. */
final class Refusal extends RuntimeException {
  Refusal(String reason) {
    super(reason, null, false, false);
  }
}
