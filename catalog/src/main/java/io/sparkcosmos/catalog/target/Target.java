package io.sparkcosmos.catalog.target;

import io.sparkcosmos.catalog.budget.Cap;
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
 * @param cap the limit on RU/s, or null for none
 */
public record Target(
    @Nullable String table, ContainerRef container, Options options, ZoneId zone, @Nullable Cap cap)
    implements Serializable {
  /** A target without a cap. */
  public Target(@Nullable String table, ContainerRef container, Options options, ZoneId zone) {
    this(table, container, options, zone, null);
  }

  /** A target with the time zone and the budget of the current Spark session. */
  public static Target inSession(@Nullable String table, ContainerRef container, Options options) {
    return new Target(
        table,
        container,
        options,
        DateTimeUtils.getZoneId(SQLConf.get().sessionLocalTimeZone()),
        Cap.of(container, options).orElse(null));
  }

  public ContainerClient client() {
    ContainerClient client = AzureClients.of(options).container(container);
    return cap == null ? client : cap.around(client);
  }

  /** How errors and plans name the container. */
  @Override
  public String toString() {
    return table != null ? table : container.name().toString();
  }
}
