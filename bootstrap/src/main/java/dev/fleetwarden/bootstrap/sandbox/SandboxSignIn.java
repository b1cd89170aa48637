package dev.fleetwarden.bootstrap.sandbox;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.fleetwarden.api.Api;
import dev.fleetwarden.application.controlplane.SandboxHost;
import dev.fleetwarden.domain.fleet.MemberName;
import dev.fleetwarden.domain.rbac.RbacKinds;
import dev.fleetwarden.kubeclient.resource.Json;
import dev.fleetwarden.kubeserver.Ports;
import dev.fleetwarden.platform.SandboxFeature;
import dev.fleetwarden.platform.SandboxFeature.Hint;
import dev.fleetwarden.web.console.ConsolePages;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/** Sign-in for the sandbox: an administrator and a developer, in the groups of its examples. */
public final class SandboxSignIn implements SandboxFeature {
  private static final int USUAL_PORT = 8443;
  private static final String ADMIN = "admin";
  private static final String DEVELOPER = "developer";
  private static final String VIEWER = "fleet-viewer";
  private static final String FIRST_HOST = "member-1.fleet.localhost";

  private final boolean memberHosts = LoopbackNames.SYSTEM.includes(FIRST_HOST);
  private final LoopbackSite site;
  private final Path kubeconfig;

  public SandboxSignIn(SandboxHost host) {
    int port = Ports.isFree(USUAL_PORT) ? USUAL_PORT : Ports.take();
    site =
        LoopbackSite.create(host.scratch(), port, List.of(ADMIN, DEVELOPER), "*.fleet.localhost");
    kubeconfig = host.scratch().resolve("signed-in.kubeconfig");
  }

  @Override
  public List<String> operatorFlags() {
    return memberHosts
        ? Stream.concat(site.flags().stream(), Stream.of("--member-domain=localhost")).toList()
        : site.flags();
  }

  @Override
  public List<String> memberSwitches() {
    return List.of("gateway");
  }

  @Override
  public List<ObjectNode> objects() {
    var rbac = RbacKinds.GROUP + "/v1";
    var role = Json.manifest(rbac, "Role", VIEWER);
    var rule = role.putArray("rules").addObject();
    rule.putArray("apiGroups").add(Api.GROUP);
    rule.putArray("resources").add("memberclusters");
    rule.putArray("verbs").add("list");

    var binding = Json.manifest(rbac, "RoleBinding", VIEWER);
    binding
        .putObject("roleRef")
        .put("apiGroup", RbacKinds.GROUP)
        .put("kind", "Role")
        .put("name", VIEWER);
    var subjects = binding.putArray("subjects");
    Stream.of(ADMIN, DEVELOPER)
        .forEach(user -> subjects.addObject().put("kind", "User").put("name", user));
    return List.of(
        role, binding, group("platform-admins", ADMIN), group("shop-developers", DEVELOPER));
  }

  @Override
  public List<Hint> hints(String fleetwarden) {
    var file = " --kubeconfig " + Hint.word(kubeconfig);
    return List.of(
        new Hint(
            "Open the console. Your browser will warn of the sandbox's own certificate:",
            site.url().at(ConsolePages.ROOT),
            "user " + ADMIN + " or " + DEVELOPER + ", password " + site.password()),
        new Hint(
            "Sign in once, and be the developer on every member:",
            login(fleetwarden, DEVELOPER, kubeconfig),
            "kubectl" + file + " --context fleet/member-1 auth can-i --list -n payments"),
        memberHosts
            ? new Hint(
                "Or with oc, at a member's own host:",
                "oc login %s -u %s --certificate-authority %s%s"
                    .formatted(
                        site.url().withHost(FIRST_HOST),
                        DEVELOPER,
                        Hint.word(site.authority()),
                        file))
            : new Hint(
                "oc login needs a host for each member. To try it, name them all in /etc/hosts and start again:",
                "127.0.0.1 " + FIRST_HOST + " member-2.fleet.localhost member-3.fleet.localhost"));
  }

  @Override
  public List<Hint> productionHints(String fleetwarden, MemberName member) {
    var context = "fleet/" + member;
    return List.of(
        new Hint(
            "As the developer, ask for more in production, and use it once it is approved:",
            "%s request edit --member %s --in payments --for 1h --reason INC-4711 --wait%s"
                .formatted(fleetwarden, context, tokens(DEVELOPER)),
            "kubectl --kubeconfig %s --context %s -n payments create configmap fix"
                .formatted(Hint.word(kubeconfig), context)),
        new Hint(
            "Approve it as admin, on the console's Requests page or in another terminal:",
            login(fleetwarden, ADMIN, site.folder().resolve("approver.kubeconfig")),
            fleetwarden + " requests" + tokens(ADMIN),
            fleetwarden + " approve NAME" + tokens(ADMIN)));
  }

  private String login(String fleetwarden, String user, Path file) {
    return "%s login %s -u %s --certificate-authority %s --kubeconfig %s%s"
        .formatted(
            fleetwarden,
            site.url(),
            user,
            Hint.word(site.authority()),
            Hint.word(file),
            tokens(user));
  }

  /** A folder holds one sign-in for a hub, and none of these may outlast the sandbox. */
  private String tokens(String user) {
    return " --token-dir " + Hint.word(site.folder().resolve(user + "-token"));
  }

  private static ObjectNode group(String name, String user) {
    var group = Json.manifest(Api.GROUP + "/" + Api.VERSION, "UserGroup", name);
    group.putObject("spec").putArray("users").add(user);
    return group;
  }
}
