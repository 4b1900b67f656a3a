package io.sparkcosmos.writer;

import io.sparkcosmos.core.client.OperationResult;
import io.sparkcosmos.core.client.Status;
import java.util.List;

/** Reads the results of operations that succeed or fail together. */
final class AtomicResults {
  /** The status of the operations that an atomic request gave up because of another. */
  private static final int ROLLED_BACK = 424;

  private AtomicResults() {}

  /** The index of the result that is in doubt or caused the failure, or -1 if all succeeded. */
  static int culprit(List<OperationResult> results) {
    int culprit = -1;
    for (int i = 0; i < results.size(); i++) {
      Status status = results.get(i).status();
      if (status.isInDoubt()) {
        return i;
      }
      if (!status.isSuccess()
          && (culprit < 0 || results.get(culprit).status().code() == ROLLED_BACK)) {
        culprit = i;
      }
    }
    return culprit;
  }
}
