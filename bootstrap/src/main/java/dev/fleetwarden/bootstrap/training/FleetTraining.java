package dev.fleetwarden.bootstrap.training;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.fleetwarden.api.Api;
import dev.fleetwarden.bootstrap.operator.Operator;
import dev.fleetwarden.cli.Terminal;
import dev.fleetwarden.cli.run.RunOptions;
import dev.fleetwarden.kubeclient.resource.Json;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;

/**
 * Has the operator grant, revoke, lock and repair on a small fleet, again and again. The JVM keeps
 * a method's profile only if the method ran often enough to be compiled.
 */
final class FleetTraining {
  static final String HUB = "hub";

  private static final String NAME = "training";
  private static final int BINDINGS = 12;
  private static final Duration TIMEOUT = Duration.ofMinutes(1);

  private final FakeApiServer standIn;
  private final List<String> members = IntStream.range(0, 16).mapToObj(n -> "m" + n).toList();
  private final List<String> undisturbed = new ArrayList<>(members);
  private final StoredKind catalogs;

  /** {@code kubeconfigs} makes the cluster of a name, and gives access to it. */
  FleetTraining(FakeApiServer standIn, UnaryOperator<String> kubeconfigs) {
    this.standIn = standIn;
    for (var name : members) {
      var secret = object("v1", "Secret", name);
      secret.putObject("data").put("value", kubeconfigs.apply(name).getBytes(UTF_8));
      standIn.kind(HUB, "secrets").create(secret);
      var member = ours("MemberCluster", name);
      member.withObject("/spec/kubeconfigSecretRef").put("name", name);
      standIn.kind(HUB, "memberclusters").create(member);
    }
    var catalog = ours("RBACCatalog", NAME);
    catalog.withObject("/spec/clusterSelector");
    IntStream.range(0, BINDINGS).forEach(n -> catalog.withArray("/spec/bindings").add(binding(n)));
    catalogs = standIn.kind(HUB, "rbaccatalogs");
    catalogs.create(catalog);
  }

  /** Throws if a change does not arrive. */
  void run(Terminal terminal, Path hubKubeconfig, int rounds) {
    var flags =
        List.of("--kubeconfig=" + hubKubeconfig, "--http-address=127.0.0.1:0", "--leader-elect");
    try (var _ = Operator.start(RunOptions.parse(flags), terminal)) {
      awaitStatus();
      for (int round = 0; round < rounds; round++) {
        round();
        lock("leaver-" + round);
        lock("intruder-" + round);
      }
      awaitStatus();
    }
  }

  /** Mostly revocations, since they are what must be quick the first time. */
  private void round() {
    edit(bindings -> ((ObjectNode) bindings.get(0)).put("expiresAt", "2000-01-01T00:00:00Z"));
    awaitSubjects(0, 0);
    edit(bindings -> ((ArrayNode) bindings.at("/2/subjects")).remove(1));
    awaitSubjects(2, 1);
    edit(bindings -> bindings.remove(4));
    awaitSubjects(4, 0);
    edit(
        bindings -> {
          bindings.removeAll();
          IntStream.range(0, BINDINGS).forEach(n -> bindings.add(binding(n)));
        });
    List.of(0, 2, 4).forEach(number -> awaitSubjects(number, 2));
    // Once for each member, since an object that is undone again and again is given up on.
    if (!undisturbed.isEmpty()) {
      bindingsOn(undisturbed.removeLast()).delete(NAME + 6);
      awaitSubjects(6, 2);
    }
  }

  private void lock(String user) {
    var lock = ours("AccessLock", user);
    lock.putObject("spec").put("user", user);
    var locks = standIn.kind(HUB, "accesslocks");
    locks.create(lock);
    int count = locks.list().path("items").size();
    for (var member : members) {
      var denials = standIn.kind(member, "validatingadmissionpolicybindings");
      await(
          "the lock of " + user + " on " + member,
          () -> denials.list().path("items").size() == count);
    }
  }

  private void edit(Consumer<ArrayNode> change) {
    catalogs.update(
        NAME,
        catalog -> {
          change.accept(catalog.withArray("/spec/bindings"));
          return catalog;
        });
  }

  private StoredKind bindingsOn(String member) {
    return standIn.kind(member, "clusterrolebindings");
  }

  /** A binding that is gone has none. */
  private void awaitSubjects(int number, int count) {
    for (var member : members) {
      await(
          "a change of " + NAME + number + " on " + member,
          () ->
              bindingsOn(member).find(NAME + number).map(it -> it.path("subjects").size()).orElse(0)
                  == count);
    }
  }

  private void awaitStatus() {
    await("the catalog's status", () -> catalogs.find(NAME).filter(this::isSynced).isPresent());
  }

  private boolean isSynced(JsonNode catalog) {
    return catalog.at("/status/members/synced").asInt() == members.size()
        && catalog.at("/status/observedGeneration").asInt()
            == catalog.at("/metadata/generation").asInt();
  }

  private static void await(String what, BooleanSupplier condition) {
    long deadline = System.nanoTime() + TIMEOUT.toNanos();
    while (!condition.getAsBoolean()) {
      if (System.nanoTime() - deadline > 0) {
        throw new IllegalStateException("The training run waited in vain for " + what);
      }
      LockSupport.parkNanos(Duration.ofMillis(1).toNanos());
    }
  }

  /** Those with even numbers are cluster-wide. */
  private static ObjectNode binding(int number) {
    var binding = Json.object().put("name", NAME + number).put("clusterRole", NAME + number);
    if (number % 2 == 0) {
      binding.put("clusterWide", true);
    } else {
      binding.putArray("namespaces").add("kube-system");
    }
    var rule = binding.putArray("rules").addObject();
    rule.putArray("apiGroups").add("");
    rule.putArray("resources").add("pods");
    rule.putArray("verbs").add("get");
    for (var kind : List.of("Group", "User")) {
      binding.withArray("subjects").addObject().put("kind", kind).put("name", NAME);
    }
    return binding;
  }

  private static ObjectNode ours(String kind, String name) {
    return object(Api.GROUP + "/" + Api.VERSION, kind, name);
  }

  private static ObjectNode object(String apiVersion, String kind, String name) {
    var object = FakeApiServer.named(name).put("apiVersion", apiVersion).put("kind", kind);
    object.withObjectProperty("metadata").put("namespace", NAME);
    return object;
  }
}
