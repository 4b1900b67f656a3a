package io.sparkcosmos.core.client;

import com.fasterxml.jackson.databind.node.ObjectNode;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** The outcome of one operation. Only a read has a {@code document}. */
public record OperationResult(
    Status status,
    double requestCharge,
    Duration retryAfter,
    @Nullable String etag,
    @Nullable ObjectNode document,
    @Nullable String message) {}
