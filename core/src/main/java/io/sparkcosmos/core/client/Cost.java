package io.sparkcosmos.core.client;

/**
 * What reading has cost.
 *
 * @param requests failed ones included
 * @param bytes the size of the replies' bodies
 */
public record Cost(double requestCharge, long requests, long bytes) {
  public static final Cost NONE = new Cost(0, 0, 0);
  public static final Cost ONE_REQUEST = new Cost(0, 1, 0);

  public Cost plus(Cost other) {
    return new Cost(
        requestCharge + other.requestCharge, requests + other.requests, bytes + other.bytes);
  }
}
