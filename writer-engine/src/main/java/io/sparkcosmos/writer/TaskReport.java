package io.sparkcosmos.writer;

import java.io.Serializable;

/**
 * What a task that succeeded tells the driver.
 *
 * @param clean whether no other copy of its transactions can exist, so that its markers may go
 */
public record TaskReport(TaskIdentity task, WriteTally tally, boolean clean)
    implements Serializable {}
