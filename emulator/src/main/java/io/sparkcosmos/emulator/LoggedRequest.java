package io.sparkcosmos.emulator;

import java.time.Instant;

/**
 * One request and its answer. Texts that do not apply are empty.
 *
 * @param method the HTTP method
 * @param database the database's name, even if the request used its resource id
 * @param rangeId the physical partition that the request named or that served it
 * @param operations how many document operations the request held
 * @param documents how many documents or query results the answer held
 * @param charge in request units
 * @param time by the emulator's clock
 */
public record LoggedRequest(
    RequestKind kind,
    String method,
    String database,
    String container,
    String rangeId,
    int status,
    int substatus,
    String query,
    int operations,
    int documents,
    int requestBytes,
    int responseBytes,
    double charge,
    Instant time) {}
