package io.sparkcosmos.core.client;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Query results. A page may be short or empty; only a null continuation marks the end. */
public record Page(
    List<JsonNode> items, @Nullable String continuation, double requestCharge, long bytes) {}
