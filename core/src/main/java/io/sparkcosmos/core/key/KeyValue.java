package io.sparkcosmos.core.key;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.BooleanNode;
import com.fasterxml.jackson.databind.node.DoubleNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.LongNode;
import com.fasterxml.jackson.databind.node.NullNode;
import com.fasterxml.jackson.databind.node.TextNode;
import java.io.Serializable;

/** One level of a partition key. Values that differ here are different logical partitions. */
public sealed interface KeyValue extends Serializable {
  /** The form that requests carry: the value itself, or an empty object when absent. */
  JsonNode toJson();

  /** The key value of a document's property. The service keys an object or array as absent. */
  static KeyValue of(JsonNode node) {
    return switch (node.getNodeType()) {
      case STRING -> new Text(node.textValue());
      case NUMBER -> new Numeric(node.doubleValue());
      case BOOLEAN -> node.booleanValue() ? Constant.TRUE : Constant.FALSE;
      case NULL -> Constant.NULL;
      default -> Constant.ABSENT;
    };
  }

  /** The values without content, in the order of their type bytes. */
  enum Constant implements KeyValue {
    ABSENT,
    NULL,
    FALSE,
    TRUE;

    @Override
    public JsonNode toJson() {
      return switch (this) {
        case ABSENT -> JsonNodeFactory.instance.objectNode();
        case NULL -> NullNode.getInstance();
        case FALSE -> BooleanNode.FALSE;
        case TRUE -> BooleanNode.TRUE;
      };
    }
  }

  /** A number. 5 equals 5.0, but 0 and -0.0 differ, as their hashes do. */
  record Numeric(double value) implements KeyValue {
    @Override
    public JsonNode toJson() {
      long whole = (long) value;
      boolean isWhole = Double.compare((double) whole, value) == 0 && Math.abs(value) <= 0x1p53;
      return isWhole ? LongNode.valueOf(whole) : DoubleNode.valueOf(value);
    }
  }

  /** A string. */
  record Text(String value) implements KeyValue {
    @Override
    public JsonNode toJson() {
      return TextNode.valueOf(value);
    }
  }
}
