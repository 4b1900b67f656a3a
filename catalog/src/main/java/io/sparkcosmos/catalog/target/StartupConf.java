package io.sparkcosmos.catalog.target;

import java.util.HashMap;
import java.util.Map;
import org.apache.spark.SparkEnv;
import scala.Tuple2;

/** The SparkContext's configuration, which executors share and no SQL statement can change. */
final class StartupConf {
  private StartupConf() {}

  /** A copy; empty outside Spark. */
  static Map<String, String> entries() {
    Map<String, String> entries = new HashMap<>();
    SparkEnv spark = SparkEnv.get();
    if (spark != null) {
      for (Tuple2<String, String> entry : spark.conf().getAll()) {
        entries.put(entry._1(), entry._2());
      }
    }
    return Redaction.withoutPlaceholders(entries);
  }
}
