package dev.fleetwarden.cli;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.snakeyaml.engine.v2.api.DumpSettings;
import org.snakeyaml.engine.v2.api.lowlevel.Present;
import org.snakeyaml.engine.v2.api.lowlevel.Serialize;
import org.snakeyaml.engine.v2.common.FlowStyle;
import org.snakeyaml.engine.v2.common.ScalarStyle;
import org.snakeyaml.engine.v2.nodes.MappingNode;
import org.snakeyaml.engine.v2.nodes.Node;
import org.snakeyaml.engine.v2.nodes.NodeTuple;
import org.snakeyaml.engine.v2.nodes.ScalarNode;
import org.snakeyaml.engine.v2.nodes.SequenceNode;
import org.snakeyaml.engine.v2.nodes.Tag;

/**
 * YAML as people write it, with quotes wherever any reader could take a string for something else.
 */
final class YamlText {
  private static final Pattern WORD = Pattern.compile("[A-Za-z/][\\w./:@-]*");

  /** kubectl reads YAML 1.1, in which each of these is no string. */
  private static final Pattern KEYWORD = Pattern.compile("(?i)y|yes|n|no|true|false|on|off|null");

  private static final int SHORT_LIST = 80;

  private YamlText() {}

  static String of(JsonNode tree) {
    var settings = DumpSettings.builder().setSplitLines(false).setExplicitStart(true).build();
    var text =
        new Present(settings)
            .emitToString(new Serialize(settings).serializeOne(node(tree)).iterator());
    return text.lines().map(line -> Terminal.safe(line) + "\n").collect(Collectors.joining());
  }

  private static Node node(JsonNode tree) {
    if (tree.isObject()) {
      var fields =
          tree.propertyStream()
              .map(field -> new NodeTuple(text(field.getKey()), node(field.getValue())));
      return new MappingNode(Tag.MAP, fields.toList(), FlowStyle.BLOCK);
    }
    if (tree.isArray()) {
      boolean inline =
          tree.valueStream().allMatch(JsonNode::isValueNode)
              && tree.toString().length() <= SHORT_LIST;
      return new SequenceNode(
          Tag.SEQ,
          tree.valueStream().map(YamlText::node).toList(),
          inline ? FlowStyle.FLOW : FlowStyle.BLOCK);
    }
    if (tree.isTextual()) {
      return text(tree.asText());
    }
    var tag =
        tree.isBoolean()
            ? Tag.BOOL
            : tree.isNull() ? Tag.NULL : tree.asText().matches("-?\\d+") ? Tag.INT : Tag.FLOAT;
    return new ScalarNode(tag, tree.asText(), ScalarStyle.PLAIN);
  }

  private static Node text(String value) {
    if (WORD.matcher(value).matches() && !KEYWORD.matcher(value).matches()) {
      return new ScalarNode(Tag.STR, value, ScalarStyle.PLAIN);
    }
    // Only within double quotes does an escaped control character read back as itself.
    var oneLine = value.replace("\n", "");
    boolean block = !oneLine.equals(value) && Terminal.safe(oneLine).equals(oneLine);
    return new ScalarNode(Tag.STR, value, block ? ScalarStyle.LITERAL : ScalarStyle.DOUBLE_QUOTED);
  }
}
