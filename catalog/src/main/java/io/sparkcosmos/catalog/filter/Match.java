package io.sparkcosmos.catalog.filter;

import io.sparkcosmos.catalog.filter.Condition.Always;

/**
 * Which documents have some quality: all that meet {@code surely}, and none that fails {@code
 * possibly}. Of those between, only Spark can tell.
 *
 * @param isExact whether there are none between
 */
record Match(Condition surely, Condition possibly, boolean isExact) {
  static final Match ALL = exactly(Always.TRUE);
  static final Match NONE = exactly(Always.FALSE);
  static final Match UNKNOWN = atMost(Always.TRUE);

  static Match exactly(Condition condition) {
    return new Match(condition, condition, true);
  }

  static Match atMost(Condition condition) {
    return new Match(Always.FALSE, condition, condition.equals(Always.FALSE));
  }

  Match and(Match other) {
    return new Match(
        surely.and(other.surely), possibly.and(other.possibly), isExact && other.isExact);
  }

  Match or(Match other) {
    return new Match(
        surely.or(other.surely), possibly.or(other.possibly), isExact && other.isExact);
  }

  Match not() {
    return new Match(possibly.not(), surely.not(), isExact);
  }
}
