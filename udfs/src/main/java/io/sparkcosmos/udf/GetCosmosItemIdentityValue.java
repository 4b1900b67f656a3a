package io.sparkcosmos.udf;

import io.sparkcosmos.core.error.ConnectorException;
import org.apache.spark.sql.api.java.UDF2;
import org.jspecify.annotations.Nullable;

/** The text that names a document to {@code readMany}. */
public final class GetCosmosItemIdentityValue implements UDF2<String, Object, String> {
  @Override
  public String call(@Nullable String id, @Nullable Object key) {
    if (id == null || key == null) {
      throw new ConnectorException(
          "An item identity needs an id and a partition key, but one is NULL. For a key that is"
              + " JSON null, pass array(NULL).");
    }
    return new Identity(id, Identity.keyOf(key)).toString();
  }
}
