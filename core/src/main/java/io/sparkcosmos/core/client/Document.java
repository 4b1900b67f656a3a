package io.sparkcosmos.core.client;

import io.sparkcosmos.core.key.PartitionKey;

/**
 * A checked document, ready to be sent.
 *
 * @param json the whole document in UTF-8, which must not be changed
 */
@SuppressWarnings("ArrayRecordComponent") // Copying every row's bytes would buy nothing.
public record Document(String id, PartitionKey key, byte[] json) {}
