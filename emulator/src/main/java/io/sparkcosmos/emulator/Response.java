package io.sparkcosmos.emulator;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.sparkcosmos.emulator.store.Charges;
import io.sparkcosmos.emulator.store.Json;
import io.sparkcosmos.emulator.store.ServiceException;
import java.util.HashMap;
import java.util.Map;

/** An answer, with the figures that the request log keeps of it. */
final class Response {
  private final int status;
  private final byte[] body;
  private final Map<String, String> headers = new HashMap<>();
  private int substatus;
  private int documents;
  private double charge;

  Response(int status, byte[] body) {
    this.status = status;
    this.body = body;
    if (body.length > 0) {
      headers.put("Content-Type", "application/json");
    }
  }

  static Response empty(int status) {
    return new Response(status, new byte[0]);
  }

  static Response json(int status, JsonNode body) {
    return new Response(status, Json.bytes(body));
  }

  static Response resource(int status, ObjectNode resource) {
    return json(status, resource)
        .header("ETag", resource.path("_etag").asText())
        .charge(Charges.MINIMUM);
  }

  static Response refusal(ServiceException refusal) {
    return error(refusal.status(), refusal.substatus(), String.valueOf(refusal.getMessage()));
  }

  static Response error(int status, int substatus, String message) {
    return json(status, errorBody(status, message)).substatus(substatus);
  }

  static ObjectNode errorBody(int status, String message) {
    String code =
        switch (status) {
          case 400 -> "BadRequest";
          case 401 -> "Unauthorized";
          case 403 -> "Forbidden";
          case 404 -> "NotFound";
          case 409 -> "Conflict";
          case 410 -> "Gone";
          case 412 -> "PreconditionFailed";
          case 413 -> "RequestEntityTooLarge";
          default -> "InternalServerError";
        };
    return Json.object().put("code", code).put("message", message);
  }

  Response header(String name, String value) {
    headers.put(name, value);
    return this;
  }

  Response substatus(int value) {
    substatus = value;
    return value == 0 ? this : header("x-ms-substatus", Integer.toString(value));
  }

  int substatus() {
    return substatus;
  }

  Response charge(double units) {
    charge = Charges.round(units);
    return this;
  }

  double charge() {
    return charge;
  }

  Response documents(int count) {
    documents = count;
    return this;
  }

  int documents() {
    return documents;
  }

  int status() {
    return status;
  }

  byte[] body() {
    return body;
  }

  Map<String, String> headers() {
    return headers;
  }
}
