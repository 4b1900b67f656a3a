package io.sparkcosmos.core.client;

import com.fasterxml.jackson.databind.node.ObjectNode;

/** A container and its definition, which is the service's own JSON and must not be changed. */
public record ContainerInfo(ContainerRef ref, ObjectNode definition) {}
