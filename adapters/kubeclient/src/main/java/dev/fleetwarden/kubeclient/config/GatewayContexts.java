package dev.fleetwarden.kubeclient.config;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.fleetwarden.application.cluster.Endpoint;
import dev.fleetwarden.domain.access.gateway.PublicUrl;
import dev.fleetwarden.domain.fleet.MemberId;
import dev.fleetwarden.kubeclient.resource.Json;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import okhttp3.HttpUrl;
import org.jspecify.annotations.Nullable;

/**
 * Kubeconfig entries for the members behind one hub's gateway. A context is ours if it names our
 * user entry, and no other is ever changed.
 *
 * @param servers gives the address of a member
 * @param authority what signs the hub's certificate, in PEM
 * @param credential the fields of the user entry
 */
public record GatewayContexts(
    PublicUrl hub,
    Function<MemberId, String> servers,
    Optional<String> authority,
    ObjectNode credential) {
  /** With each member at its path. */
  public GatewayContexts(PublicUrl hub, Optional<String> authority, ObjectNode credential) {
    this(hub, hub::of, authority, credential);
  }

  /** The hub itself, by way of the proxy that the environment names for it. */
  public static Endpoint endpoint(
      PublicUrl hub, Optional<String> authority, Map<String, String> environment) {
    var direct = endpoint(hub.origin(), authority);
    return direct.through(new ProxyVariables(environment).proxyFor(direct));
  }

  /** A kubeconfig with nothing else in it, whose current context is the first member. */
  public byte[] alone(List<MemberId> members) {
    return mergeInto(new byte[0], members, _ -> true, members.stream().findFirst(), Set.of())
        .text();
  }

  /**
   * Gives each member a context.
   *
   * @param answered whether a member that is not listed is known to be lost, so that its context
   *     may go
   * @param use the member whose context becomes current
   * @param namedElsewhere contexts that the other files of KUBECONFIG define
   * @throws KubeconfigException if the text is no kubeconfig
   */
  public Merged mergeInto(
      byte[] text,
      List<MemberId> members,
      Predicate<MemberId> answered,
      Optional<MemberId> use,
      Set<String> namedElsewhere) {
    var editor = new KubeconfigEditor(text);
    var user = "fleetwarden/" + hub.hostAndPort();
    var before = KubeconfigEntries.of(editor.original()).contexts;
    var taken = new HashSet<>(namedElsewhere);
    taken.addAll(before.keySet());
    var ours = new LinkedHashMap<String, String>();
    before.forEach(
        (name, context) -> {
          if (user.equals(context.getUser())
              && String.valueOf(context.getCluster()).startsWith(user + "/")) {
            ours.put(name, context.getCluster());
          }
        });
    var clusters = new LinkedHashMap<String, MemberId>();
    members.forEach(member -> clusters.put(user + "/" + member, member));
    var current = editor.original().getCurrentContext();
    var stale = new TreeSet<>(ours.keySet());
    stale.removeIf(
        name ->
            name.equals(current)
                || clusters.containsKey(ours.get(name))
                || memberOf(ours.get(name), user).filter(answered).isEmpty());
    editor.remove("context", stale);
    var unused = stale.stream().map(ours::get).collect(Collectors.toCollection(HashSet::new));
    before.keySet().removeAll(stale);
    before.values().forEach(context -> unused.remove(context.getCluster()));
    editor.remove("cluster", unused);
    editor.remove("cluster", clusters.keySet());
    editor.remove("user", Set.of(user));
    editor.add("user", user, credential);

    // A context that is there already keeps the name and the namespace that its owner gave it.
    var existing = new HashMap<String, String>();
    ours.forEach((name, cluster) -> existing.putIfAbsent(cluster, name));
    var contexts = new LinkedHashMap<MemberId, String>();
    clusters.forEach(
        (cluster, member) -> {
          editor.add(
              "cluster",
              cluster,
              KubeconfigText.cluster(endpoint(servers.apply(member), authority)));
          var name = existing.get(cluster);
          if (name == null) {
            name = freeName(member, taken);
            editor.add("context", name, Json.object().put("cluster", cluster).put("user", user));
          }
          contexts.put(member, name);
        });
    use.map(contexts::get).ifPresent(editor::use);
    var byOc =
        before.entrySet().stream()
            .filter(context -> hub.ocClusterName().equals(context.getValue().getCluster()))
            .map(Map.Entry::getKey)
            .toList();
    return new Merged(editor.text().getBytes(UTF_8), contexts, List.copyOf(stale), byOc);
  }

  /** Nothing if someone has given the cluster's entry a name that is no member's. */
  private static Optional<MemberId> memberOf(@Nullable String cluster, String user) {
    var parts = String.valueOf(cluster).substring(user.length() + 1).split("/", 2);
    try {
      return Optional.of(parts)
          .filter(_ -> parts.length == 2)
          .map(_ -> MemberId.of(parts[0], parts[1]));
    } catch (IllegalArgumentException _) {
      return Optional.empty();
    }
  }

  private String freeName(MemberId member, Set<String> taken) {
    var qualified = member + "@" + hub.hostAndPort();
    return Stream.concat(
            Stream.of(member.toString(), qualified),
            Stream.iterate(2, n -> n + 1).map(n -> qualified + "-" + n))
        .filter(taken::add)
        .findFirst()
        .orElseThrow();
  }

  private static Endpoint endpoint(String url, Optional<String> authority) {
    authority.ifPresent(pem -> Pem.authorities(pem));
    return new Endpoint(HttpUrl.get(url).toString(), authority);
  }

  @Override
  public String toString() {
    return "The contexts of " + hub;
  }

  /**
   * The edited kubeconfig, with each member's context and those that were removed.
   *
   * @param unsafe the contexts that oc wrote for this hub's paths, which share one cluster entry
   */
  @SuppressWarnings("ArrayRecordComponent") // It is written out once, and never compared.
  public record Merged(
      byte[] text, Map<MemberId, String> contexts, List<String> removed, List<String> unsafe) {}
}
