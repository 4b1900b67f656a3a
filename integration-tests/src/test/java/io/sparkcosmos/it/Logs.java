package io.sparkcosmos.it;

import java.io.StringWriter;
import org.apache.logging.log4j.Level;
import org.apache.logging.log4j.LogManager;
import org.apache.logging.log4j.core.Appender;
import org.apache.logging.log4j.core.Logger;
import org.apache.logging.log4j.core.appender.WriterAppender;

/** Listens to the connector's loggers. */
final class Logs {
  private Logs() {}

  /** What the logger says, from INFO up, while the action runs. */
  static String of(String logger, Runnable action) {
    StringWriter log = new StringWriter();
    Appender appender = WriterAppender.newBuilder().setName(logger).setTarget(log).build();
    Logger listened = (Logger) LogManager.getLogger(logger);
    appender.start();
    listened.addAppender(appender);
    listened.setLevel(Level.INFO);
    try {
      action.run();
    } finally {
      listened.removeAppender(appender);
    }
    return log.toString();
  }

  static String summaries(Runnable action) {
    return of("io.sparkcosmos.summary", action);
  }
}
