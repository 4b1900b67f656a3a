package io.sparkcosmos.catalog.codec;

import com.fasterxml.jackson.core.JsonGenerator;
import java.io.IOException;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import org.apache.spark.sql.catalyst.expressions.SpecializedGetters;
import org.apache.spark.sql.catalyst.util.ArrayData;
import org.apache.spark.sql.catalyst.util.MapData;

/** Writes a map with string keys as a JSON object. */
final class MapWriter implements ValueWriter {
  private final Place place;
  private final TextWriter names;
  private final Member plain;
  private final Map<String, Member> keyMembers = new HashMap<>();

  MapWriter(ValueWriters writers, Place place) {
    this.place = place;
    names = new TextWriter(place);
    plain = writers.member(place.each());
    for (String name : PropertyNames.keyNames(place.key(), place.properties())) {
      keyMembers.put(name, writers.keyMember(place.entry(name)));
    }
  }

  @Override
  public void write(SpecializedGetters row, int ordinal, JsonGenerator out) throws IOException {
    MapData map = row.getMap(ordinal);
    ArrayData keys = map.keyArray();
    ArrayData values = map.valueArray();
    // Spark's own functions refuse a repeated key, but files and from_json let one through.
    Set<String> seen = new HashSet<>();
    out.writeStartObject();
    for (int i = 0; i < map.numElements(); i++) {
      String name = names.decode(keys.getUTF8String(i));
      if (!seen.add(name)) {
        throw new Refusal(place + " has the key '" + JsonText.brief(name) + "' twice. Keep one.");
      }
      Member member = keyMembers.getOrDefault(name, plain);
      if (!member.isOmitted(values, i)) {
        out.writeFieldName(name);
        member.write(values, i, out);
      }
    }
    out.writeEndObject();
  }
}
