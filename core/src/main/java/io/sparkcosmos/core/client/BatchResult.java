package io.sparkcosmos.core.client;

import java.util.List;

/** One result for each operation sent, in their order, and what the whole request cost. */
public record BatchResult(List<OperationResult> results, double requestCharge) {}
