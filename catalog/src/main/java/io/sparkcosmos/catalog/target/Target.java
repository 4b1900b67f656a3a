package io.sparkcosmos.catalog.target;

import io.sparkcosmos.core.azure.AzureClients;
import io.sparkcosmos.core.client.ContainerClient;
import io.sparkcosmos.core.client.ContainerRef;
import io.sparkcosmos.core.option.Options;
import java.io.Serializable;
import java.time.ZoneId;
import org.apache.spark.sql.catalyst.util.DateTimeUtils;
import org.apache.spark.sql.internal.SQLConf;
import org.jspecify.annotations.Nullable;

/**
 * The container that a statement reads or writes, with the statement's options.
 *
 * @param table the quoted SQL name, or null when there is no catalog to name it in
 * @param zone the Spark session's time zone
 */
public record Target(@Nullable String table, ContainerRef container, Options options, ZoneId zone)
    implements Serializable {
  /** A target in the time zone of the current Spark session. */
  public static Target inSession(@Nullable String table, ContainerRef container, Options options) {
    return new Target(
        table, container, options, DateTimeUtils.getZoneId(SQLConf.get().sessionLocalTimeZone()));
  }

  public ContainerClient client() {
    return AzureClients.of(options).container(container);
  }

  /** How errors and plans name the container. */
  @Override
  public String toString() {
    return table != null ? table : container.name().toString();
  }
}
