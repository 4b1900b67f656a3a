package io.sparkcosmos.it.changes;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;

/** A statement changes what it assigns, and nothing else. */
class OnlyAssignedChangesIT extends ChangeTest {
  private static final String ARRAY_OPTION = "write.update.dropUndeclaredInArrays";

  @Test
  void propertiesOutsideTheSchemaSurvive() {
    put("t", document("a", "'n':1,'extra':[{}],'addr':{'city':'oslo','floor':2}"));
    sql("UPDATE t SET n = 2, addr.city = 'rome'");
    assertDocuments(document("a", "'n':2,'extra':[{}],'addr':{'city':'rome','floor':2}"));
  }

  @Test
  void untouchedValuesKeepTheirJson() {
    // The STRING columns show a number and an object as text.
    String untouched = "'seen':'2026-01-01 02:00+02:00','note':1.5,'addr':{'city':{'x':null}}";
    put("t", document("a", untouched));
    sql("UPDATE t SET n = 1 WHERE seen IS NOT NULL AND note = '1.5'");
    assertDocuments(document("a", untouched + ",'n':1"));
  }

  @Test
  void aRowWhoseJsonWouldNotChangeIsNotWritten() {
    put("t", document("a", "'n':1"), document("b", "'n':2"));
    List<String> before = rows("SELECT _etag FROM t WHERE id = 'a'");
    sql("UPDATE t SET n = 1");
    assertThat(rows("SELECT _etag FROM t WHERE id = 'a'")).isEqualTo(before);
    assertDocuments(document("a", "'n':1"), document("b", "'n':1"));
  }

  @Test
  void nullErasesAValueThatRelaxedReadsAsNull() {
    put("t", document("a", "'n':'secret','addr':{'zip':'kept'}"));
    set("read.schemaConversionMode", "Relaxed");
    sql("UPDATE t SET n = NULL");
    assertDocuments(document("a", "'n':null,'addr':{'zip':'kept'}"));
  }

  @Test
  void assigningAStructKeepsItsUndeclaredChildrenUnlessItIsNull() {
    put("t", document("a", "'addr':{'city':'oslo','floor':2}"));
    sql("UPDATE t SET addr = named_struct('city', 'rome', 'zip', 7)");
    assertDocuments(document("a", "'addr':{'city':'rome','zip':7,'floor':2}"));
    sql("UPDATE t SET addr = NULL");
    assertDocuments(document("a", "'addr':null"));
  }

  @Test
  void changingAnArrayWithUndeclaredPropertiesFailsUnlessAllowed() {
    String update = "UPDATE t SET lines = array(named_struct('sku', 'new'))";
    String original = document("a", "'lines':[{'sku':'old','gift':true}]");
    put("t", original);
    failure(update).contains("lines", ARRAY_OPTION);
    assertDocuments(original);
    set(ARRAY_OPTION, true);
    sql(update);
    assertDocuments(document("a", "'lines':[{'sku':'new'}]"));
  }

  @Test
  void nonNullRemovesOnlyTheAssignedProperties() {
    put("t", document("a", "'n':null,'note':'x','addr':{'city':'oslo','zip':null}"));
    set("serialization.inclusionMode", "NonNull");
    sql("UPDATE t SET note = NULL, addr.city = NULL");
    assertDocuments(document("a", "'n':null,'addr':{'zip':null}"));
    sql("UPDATE t SET n = NULL");
    assertDocuments(document("a", "'addr':{'zip':null}"));
  }
}
