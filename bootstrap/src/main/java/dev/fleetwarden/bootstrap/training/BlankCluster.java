package dev.fleetwarden.bootstrap.training;

import com.fasterxml.jackson.databind.JsonNode;
import dev.fleetwarden.kubeclient.Json;
import dev.fleetwarden.web.http.Answer;
import dev.fleetwarden.web.http.Call;
import dev.fleetwarden.web.http.Refusal;
import dev.fleetwarden.web.http.Reply;
import dev.fleetwarden.web.http.Section;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.Map;
import org.eclipse.jetty.util.Callback;

/** Just enough of an API server for one delivery: it answers each creation, and keeps nothing. */
final class BlankCluster implements Section {
  private static final int LARGEST_OBJECT = 64 << 10;

  /** The one object of each collection that is not empty. */
  private static final Map<String, String> STOCK =
      Map.of("namespaces", "kube-system", "clusterroles", "cluster-admin");

  @Override
  public boolean covers(String path) {
    return true;
  }

  @Override
  public Answer answer(Call call) {
    var last = call.path().substring(call.path().lastIndexOf('/') + 1);
    if (call.method().equals("POST")) {
      return Reply.json(201, stored(call.body(LARGEST_OBJECT)));
    }
    if (call.rawQuery().orElse("").contains("watch=true")) {
      return (response, _) -> response.write(false, ByteBuffer.allocate(0), Callback.NOOP);
    }
    if (last.equals("version")) {
      return Reply.json(200, Json.object().put("gitVersion", "v1.34.0"));
    }
    var list = Json.object();
    list.putObject("metadata").put("resourceVersion", "1");
    var items = list.putArray("items");
    var name = STOCK.get(last);
    if (name != null) {
      items.addObject().putObject("metadata").put("name", name).put("uid", name);
    }
    return Reply.json(200, list);
  }

  @Override
  public Reply refuse(Call call, Refusal refusal) {
    return Reply.text(refusal.status(), "");
  }

  private static JsonNode stored(byte[] posted) {
    try {
      var object = Json.MAPPER.readTree(posted);
      object.withObjectProperty("metadata").put("uid", "new").put("resourceVersion", "2");
      return object;
    } catch (IOException _) {
      throw new Refusal(400, "Not JSON");
    }
  }
}
