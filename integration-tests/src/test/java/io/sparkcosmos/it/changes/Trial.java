package io.sparkcosmos.it.changes;

import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.Locale;
import java.util.Map;
import java.util.Set;

/**
 * What happened when a statement ran.
 *
 * @param after the documents, apart from markers, once every late request has landed
 * @param rewritten the documents that have a new ETag
 * @param error the messages of the failure, or nothing
 * @param quarantined the reasons in the quarantine, by {@link Name#label}
 */
record Trial(
    Statement statement,
    Settings settings,
    Rival rival,
    Map<Name, ObjectNode> before,
    Map<Name, ObjectNode> after,
    Set<Name> rewritten,
    String error,
    Map<String, String> quarantined) {

  record Settings(Weather weather, boolean transactional, boolean quarantine, boolean omitsNulls) {}

  boolean failed() {
    return !error.isEmpty();
  }

  boolean reports(Name name) {
    return error.contains(name.label()) || quarantined.containsKey(name.label());
  }

  boolean inDoubt() {
    return error.toLowerCase(Locale.ROOT).contains("outcome unknown");
  }
}
