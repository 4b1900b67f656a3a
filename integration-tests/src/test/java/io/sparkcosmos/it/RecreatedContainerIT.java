package io.sparkcosmos.it;

import static org.assertj.core.api.Assertions.assertThat;

import io.sparkcosmos.core.azure.AzureClients;
import io.sparkcosmos.core.client.ContainerName;
import io.sparkcosmos.core.option.Options;
import io.sparkcosmos.emulator.Fault;
import io.sparkcosmos.emulator.Faults;
import io.sparkcosmos.emulator.When;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** Somebody else drops the container and creates it again, with another key and other columns. */
@Timeout(300)
class RecreatedContainerIT extends ScanTest {
  private static final String PLAINLY = "dropped and created again";

  @BeforeEach
  void fill() {
    container("t", V2, 1, numbered(100));
    sql("SET spark.cosmos.read.maxItemCount=10");
    assertThat(rows("SELECT id FROM t")).hasSize(100);
  }

  @Test
  void aRunningScanFailsAndTheNextReadsTheNewContainer() {
    emulator.faults(database, "t").on(When.queries().after(4).once(), Fault.after(this::recreate));

    failure("SELECT id FROM t").contains(PLAINLY);

    assertThat(rows("SELECT id, region FROM t")).containsExactly("new|north");
  }

  @Test
  void aWriteFailsAndTheNextGoesToTheNewContainer() {
    recreate();
    emulator.faults(database, "t").lagReplica(Faults.Lag.CATCHES_UP);
    String insert = "INSERT INTO t SELECT 'w' AS id, 'w' AS pk, 'south' AS region";

    failure(insert).contains(PLAINLY);
    assertThat(documents("t")).hasSize(1);
    sql(insert);

    assertThat(rows("SELECT region FROM t")).containsExactlyInAnyOrder("north", "south");
  }

  @Test
  void aDroppedContainerIsThenReportedAsMissing() {
    drop();

    failure("SELECT id FROM t").contains("was dropped");
    failure("SELECT id FROM t").contains("TABLE_OR_VIEW_NOT_FOUND");
  }

  @Test
  void aChangeFailsAndTheNextAltersTheNewContainer() {
    recreate();
    String alter = "ALTER TABLE t SET TBLPROPERTIES (defaultTtlInSeconds = 600)";

    failure(alter).contains(PLAINLY);
    sql(alter);

    assertThat(rows("SHOW TBLPROPERTIES t")).contains("DefaultTtlInSeconds|'600'");
  }

  private void recreate() {
    drop();
    container("t", V2.replace("/pk", "/region"), 2, "{'id':'new','region':'north'}");
  }

  private void drop() {
    Map<String, String> rival = options("t");
    rival.put("spark.cosmos.applicationName", "rival");
    AzureClients.of(Options.parse(rival)).dropContainer(new ContainerName(database, "t"));
  }
}
