package io.sparkcosmos.catalog.codec;

import com.fasterxml.jackson.core.JsonGenerator;
import java.io.IOException;
import org.apache.spark.sql.catalyst.expressions.SpecializedGetters;

/** Writes the values of one place, and knows which of them are left out. */
record Member(ValueWriter writer, boolean omitsNull, Omission omission) {
  boolean isOmitted(SpecializedGetters row, int ordinal) {
    return row.isNullAt(ordinal) ? omitsNull : omission.omits(row, ordinal);
  }

  void write(SpecializedGetters row, int ordinal, JsonGenerator out) throws IOException {
    if (row.isNullAt(ordinal)) {
      out.writeNull();
    } else {
      writer.write(row, ordinal, out);
    }
  }
}
