package io.sparkcosmos.core.azure;

/** The names of the service's headers. */
final class Headers {
  static final String ACTIVITY_ID = "x-ms-activity-id";
  static final String AUTOSCALE = "x-ms-cosmos-offer-autopilot-settings";
  static final String BATCH_ATOMIC = "x-ms-cosmos-batch-atomic";
  static final String BATCH_CONTINUES = "x-ms-cosmos-batch-continue-on-error";
  static final String BUCKET = "x-ms-cosmos-throughput-bucket";
  static final String CACHE_STALENESS = "x-ms-dedicatedgateway-max-age";
  static final String CHARGE = "x-ms-request-charge";
  static final String CONTAINER_ID = "x-ms-cosmos-intended-collection-rid";
  static final String CONTENT_TYPE = "Content-Type";
  static final String CONTINUATION = "x-ms-continuation";
  static final String CONTINUATION_LIMIT = "x-ms-documentdb-responsecontinuationtokenlimitinkb";
  static final String END_KEY = "x-ms-end-epk";
  static final String ETAG = "etag";
  static final String FEED_FORMAT = "x-ms-cosmos-changefeed-wire-format-version";
  static final String FEED_MODE = "A-IM";
  static final String IF_MATCH = "If-Match";
  static final String IF_MODIFIED_SINCE = "If-Modified-Since";
  static final String IF_NONE_MATCH = "If-None-Match";
  static final String IS_BATCH = "x-ms-cosmos-is-batch-request";
  static final String IS_QUERY = "x-ms-documentdb-isquery";
  static final String KEY_TYPE = "x-ms-read-key-type";
  static final String PAGE_SIZE = "x-ms-max-item-count";
  static final String PARTITION_KEY = "x-ms-documentdb-partitionkey";
  static final String PREFER = "Prefer";
  static final String PRIORITY = "x-ms-cosmos-priority-level";
  static final String RANGE_ID = "x-ms-documentdb-partitionkeyrangeid";
  static final String READ_STRATEGY = "x-ms-cosmos-read-consistency-strategy";
  static final String RETRY_AFTER = "x-ms-retry-after-ms";
  static final String SESSION_TOKEN = "x-ms-session-token";
  static final String START_KEY = "x-ms-start-epk";
  static final String SUBSTATUS = "x-ms-substatus";
  static final String THROUGHPUT = "x-ms-offer-throughput";
  static final String USAGE = "x-ms-resource-usage";
  static final String VERSION = "x-ms-version";
  static final String WANTS_USAGE = "x-ms-documentdb-populatequotainfo";

  private Headers() {}
}
