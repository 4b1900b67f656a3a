package io.sparkcosmos.core.client;

import io.sparkcosmos.core.key.KeyDefinition;
import java.io.Serializable;

/**
 * One incarnation of a container. The resource id changes when a container is dropped and created
 * again, so work planned against the old one cannot land in the new.
 */
public record ContainerRef(ContainerName name, String resourceId, KeyDefinition key)
    implements Serializable {}
