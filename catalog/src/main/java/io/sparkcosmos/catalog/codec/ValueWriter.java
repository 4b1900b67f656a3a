package io.sparkcosmos.catalog.codec;

import com.fasterxml.jackson.core.JsonGenerator;
import java.io.IOException;
import org.apache.spark.sql.catalyst.expressions.SpecializedGetters;

/** Writes the Catalyst values of one place as JSON. */
@FunctionalInterface
interface ValueWriter {
  /** Takes a value other than NULL. Throws a {@link Refusal} if it cannot be stored as it is. */
  void write(SpecializedGetters row, int ordinal, JsonGenerator out) throws IOException;
}
