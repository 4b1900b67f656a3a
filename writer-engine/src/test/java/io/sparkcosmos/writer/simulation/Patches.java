package io.sparkcosmos.writer.simulation;

import com.fasterxml.jackson.core.JsonPointer;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The service's patch operations and filters, as far as the workloads use them. */
final class Patches {
  private static final int MOST_STEPS = 10;
  private static final Pattern FILTER = Pattern.compile("(?i)from c where c\\.(\\w+) = (\\w+)");

  private Patches() {}

  static boolean passesFilter(JsonNode patch, JsonNode document) {
    if (!patch.hasNonNull("condition")) {
      return true;
    }
    Matcher filter = FILTER.matcher(patch.get("condition").asText());
    if (!filter.matches()) {
      throw new AssertionError("The model does not know the filter of " + patch);
    }
    return document.path(filter.group(1)).toString().equals(filter.group(2));
  }

  /** The patched copy, or null where the service answers 400. */
  static @Nullable ObjectNode apply(JsonNode patch, ObjectNode document) {
    JsonNode steps = patch.path("operations");
    if (steps.isEmpty() || steps.size() > MOST_STEPS) {
      return null;
    }
    ObjectNode copy = document.deepCopy();
    for (JsonNode step : steps) {
      if (!applyStep(step, copy)) {
        return null;
      }
    }
    return copy;
  }

  private static boolean applyStep(JsonNode step, ObjectNode document) {
    JsonPointer path = JsonPointer.compile(step.path("path").asText());
    String name = path.last().getMatchingProperty();
    String kind = step.path("op").asText();
    JsonNode value = step.path("value");
    JsonNode holder = document.at(path.head());
    if (holder instanceof ArrayNode array && kind.equals("add") && name.equals("-")) {
      array.add(value);
      return true;
    }
    if (!(holder instanceof ObjectNode parent)) {
      return false;
    }
    JsonNode old = parent.get(name);
    return switch (kind) {
      case "set", "add" -> parent.set(name, value) != null;
      case "replace" -> parent.replace(name, value) != null;
      case "remove" -> parent.remove(name) != null;
      case "incr" -> {
        parent.put(name, parent.path(name).asInt() + value.asInt());
        yield old == null || old.isNumber();
      }
      default -> throw new AssertionError("The model does not know the patch step " + step);
    };
  }
}
