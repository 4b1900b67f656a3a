package io.sparkcosmos.catalog.codec;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import io.sparkcosmos.catalog.target.Target;
import io.sparkcosmos.core.error.ConnectorException;
import io.sparkcosmos.core.option.ValueOptions;
import io.sparkcosmos.core.option.ValueOptions.Conversion;
import java.util.function.UnaryOperator;
import org.apache.spark.sql.catalyst.util.QuotingUtils;
import org.apache.spark.sql.types.DataType;

/** Counts the stored values that do not fit, or fails at the first with the way to repair it. */
final class Mismatches {
  private final Target target;
  private final boolean relaxed;
  private JsonNode document = MissingNode.getInstance();
  private long count;

  Mismatches(Target target) {
    this.target = target;
    relaxed = target.options().get(ValueOptions.CONVERSION) == Conversion.RELAXED;
  }

  void enter(JsonNode next) {
    document = next;
  }

  long count() {
    return count;
  }

  void misfit(Place place, JsonNode value) {
    if (tolerates(place)) {
      return;
    }
    String problem =
        place + " is " + JsonText.brief(value) + ", which does not fit " + place.type().sql() + ".";
    if (value.isNumber() && DateForm.isDate(place.type())) {
      problem += " If it counts time since 1970, " + DateForm.advice(place) + ".";
    }
    DataType wider = Repairs.widen(place.type(), value);
    throw failure(
        problem + relaxing(place),
        "give " + place + " the type " + wider.sql(),
        table -> Repairs.retype(table, place, wider));
  }

  void otherCase(Place place, String stored) {
    if (tolerates(place)) {
      return;
    }
    throw failure(
        "it has no property "
            + place.property()
            + " for the column "
            + place
            + ", but has "
            + stored
            + ", and letter case matters to Cosmos DB. If both spellings are in use, add a column "
            + QuotingUtils.quoteIfNeeded(PropertyNames.twin(stored, 2))
            + " for this one."
            + relaxing(place),
        "spell " + place + " as " + stored,
        table -> Repairs.respell(table, place, stored));
  }

  /** An error in either mode, as Spark would take a null in such a column for 0. */
  ConnectorException missing(Place place) {
    return failure(
        place + " is null or absent, but is declared NOT NULL.",
        "let " + place + " be NULL",
        table -> Repairs.allowNull(table, place));
  }

  private boolean tolerates(Place place) {
    count++;
    return (relaxed || ColumnUse.isUnread(place)) && place.field().nullable();
  }

  private static String relaxing(Place place) {
    return place.field().nullable()
        ? " To read such values as NULL, set " + ValueOptions.CONVERSION + " to Relaxed."
        : "";
  }

  private ConnectorException failure(String problem, String change, UnaryOperator<String> sql) {
    String table = target.table();
    JsonNode id = document.path(PropertyNames.ID);
    return new ConnectorException(
        "Cannot read "
            + (id.isMissingNode() ? "a result" : "document " + JsonText.brief(id))
            + " of "
            + target
            + ": "
            + problem
            + (table == null
                ? " To read it, " + change + " in the schema."
                : " To read it, change the table, which touches no document:\n"
                    + sql.apply(table)));
  }
}
