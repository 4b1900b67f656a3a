package io.sparkcosmos.catalog.write;

import io.sparkcosmos.writer.WriteFailure;
import java.io.Serializable;
import java.util.regex.Pattern;
import org.apache.spark.SparkConf;
import org.apache.spark.TaskOutputFileAlreadyExistException;

/** Whether Spark runs a failed task again, which for a bad row only pays for the good ones anew. */
record TaskRetries(boolean enabled) implements Serializable {
  /** A local master ignores spark.task.maxFailures, and takes the number from local[N,F]. */
  private static final Pattern LOCAL_SINGLE_ATTEMPT =
      Pattern.compile("local(\\[[^,]*(,\\s*1\\s*)?])?");

  static TaskRetries of(SparkConf conf) {
    String master = conf.get("spark.master", "");
    boolean isLocal = master.equals("local") || master.startsWith("local[");
    return new TaskRetries(
        isLocal
            ? !LOCAL_SINGLE_ATTEMPT.matcher(master).matches()
            : conf.getInt("spark.task.maxFailures", 4) > 1);
  }

  /**
   * Ends the task so that it is not retried, or returns if it would not be anyway. Spark has no API
   * for this, but its scheduler aborts the job on meeting this exception, and reports its text.
   */
  void preventFor(WriteFailure failure) {
    if (enabled) {
      TaskRetries.<RuntimeException>throwUnchecked(
          new TaskOutputFileAlreadyExistException(failure));
    }
  }

  @SuppressWarnings("unchecked") // Scala has no checked exceptions, so DataWriter declares none.
  private static <T extends Throwable> void throwUnchecked(Throwable checked) throws T {
    throw (T) checked;
  }
}
