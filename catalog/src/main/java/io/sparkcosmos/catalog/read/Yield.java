package io.sparkcosmos.catalog.read;

import java.io.Serializable;

/** What each task of a scan gives Spark. */
sealed interface Yield extends Serializable {
  /** A row for every matching document. */
  record All() implements Yield {}

  /** Rows for the first documents only. Spark applies the limit across tasks. */
  record First(int limit) implements Yield {}

  /** One row, with the number of documents in every column. Spark adds up the tasks. */
  record Count() implements Yield {}
}
