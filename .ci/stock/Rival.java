package rival;

import org.apache.spark.sql.sources.DataSourceRegister;

/** Claims the connector's format name, as Microsoft's connector does. */
public final class Rival implements DataSourceRegister {
  @Override
  public String shortName() {
    return "cosmos.oltp";
  }
}
