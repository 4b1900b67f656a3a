package io.sparkcosmos.core.client;

import java.io.Serializable;

/** A container's database and name, exactly as the service spells them. */
public record ContainerName(String database, String container) implements Serializable {
  @Override
  public String toString() {
    return database + "." + container;
  }
}
