package io.sparkcosmos.catalog.target;

import io.sparkcosmos.catalog.budget.Cap;
import io.sparkcosmos.catalog.driver.HistoryLink;
import io.sparkcosmos.core.azure.AzureClients;
import io.sparkcosmos.core.client.AccountClient;
import io.sparkcosmos.core.client.ContainerClient;
import io.sparkcosmos.core.client.ContainerRef;
import io.sparkcosmos.core.option.Options;
import io.sparkcosmos.core.option.ReadOptions;
import io.sparkcosmos.core.option.ReadOptions.Consistency;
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
 * @param history null outside Spark
 */
public record Target(
    @Nullable String table,
    ContainerRef container,
    Options options,
    ZoneId zone,
    @Nullable Cap cap,
    @Nullable HistoryLink history)
    implements Serializable {
  /** A target without a cap or a driver. */
  public Target(@Nullable String table, ContainerRef container, Options options, ZoneId zone) {
    this(table, container, options, zone, null, null);
  }

  /** A target with the time zone and the budget of the current Spark session. */
  public static Target inSession(@Nullable String table, ContainerRef container, Options options) {
    return new Target(
        table,
        container,
        options,
        DateTimeUtils.getZoneId(SQLConf.get().sessionLocalTimeZone()),
        Cap.of(container, options).orElse(null),
        HistoryLink.open());
  }

  public Target with(Options others) {
    return new Target(table, container, others, zone, cap, history);
  }

  /** Its reads see the writes that have ended by now. It asks the driver, so get one per task. */
  public ContainerClient client() {
    return client(ReadOptions.consistency(options));
  }

  /** Options for queries do not weaken what a write reads for its own sake. */
  public ContainerClient writeClient() {
    return client(Consistency.DEFAULT);
  }

  private ContainerClient client(Consistency consistency) {
    AccountClient account = AzureClients.of(options);
    ContainerClient client =
        history == null
            ? account.container(container)
            : history.client(account, container, consistency);
    return cap == null ? client : cap.around(client);
  }

  /** How errors and plans name the container. */
  @Override
  public String toString() {
    return table != null ? table : container.name().toString();
  }
}
