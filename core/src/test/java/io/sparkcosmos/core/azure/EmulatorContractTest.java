package io.sparkcosmos.core.azure;

import io.sparkcosmos.core.option.Options;

class EmulatorContractTest extends ClientContract {
  @Override
  Options options() {
    return TestAccount.options();
  }
}
