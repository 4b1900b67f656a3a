package io.sparkcosmos.core.azure;

import io.sparkcosmos.core.option.ConnectionOptions;
import io.sparkcosmos.core.option.Options;
import org.junit.jupiter.api.condition.EnabledIfEnvironmentVariable;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;

/** Costs money, so credentials in the environment are not enough to run it. */
@EnabledIfSystemProperty(named = "cosmos.live", matches = "true")
@EnabledIfEnvironmentVariable(named = "COSMOS_ENDPOINT", matches = ".+")
@EnabledIfEnvironmentVariable(named = "COSMOS_KEY", matches = ".+")
class LiveContractTest extends ClientContract {
  @Override
  Options options() {
    return Options.NONE
        .with(ConnectionOptions.ENDPOINT, System.getenv("COSMOS_ENDPOINT"))
        .with(ConnectionOptions.KEY, System.getenv("COSMOS_KEY"))
        .with(ConnectionOptions.GATEWAY_MODE, System.getProperty("cosmos.gateway", "false"));
  }

  @Override
  boolean hasThroughput() {
    return !Boolean.getBoolean("cosmos.serverless");
  }
}
