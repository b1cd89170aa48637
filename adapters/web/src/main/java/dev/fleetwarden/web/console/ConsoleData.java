package dev.fleetwarden.web.console;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.fleetwarden.application.access.MyAccess;
import dev.fleetwarden.application.access.VisibleFleets;
import dev.fleetwarden.application.access.WhoCan;
import dev.fleetwarden.application.quota.AppliedQuotas;
import dev.fleetwarden.domain.access.Person;
import dev.fleetwarden.domain.access.WhoCanQuery;
import dev.fleetwarden.domain.access.gateway.MemberAddresses;
import dev.fleetwarden.domain.access.signin.Session;
import dev.fleetwarden.domain.fleet.FleetName;
import dev.fleetwarden.domain.validation.InvalidSpecException;
import dev.fleetwarden.domain.validation.Names;
import dev.fleetwarden.kubeclient.config.GatewayContexts;
import dev.fleetwarden.kubeclient.resource.Json;
import dev.fleetwarden.web.http.BufferedResponse;
import dev.fleetwarden.web.http.Params;
import dev.fleetwarden.web.http.Refusal;
import dev.fleetwarden.web.http.Section;
import dev.fleetwarden.web.http.WebRequest;
import dev.fleetwarden.web.http.WebResponse;
import java.util.Optional;

/**
 * What the console's scripts ask for. Nothing here changes anything.
 *
 * @param authority what signs the hub's certificate, in PEM, if clients would not know it
 */
public record ConsoleData(
    MemberAddresses addresses,
    Optional<String> authority,
    ConsoleSession session,
    VisibleFleets fleets,
    WhoCan whoCan,
    MyAccess myAccess,
    AppliedQuotas quotas)
    implements Section {
  private static final String ROOT = "/console/api/";

  @Override
  public boolean covers(String path) {
    return path.startsWith(ROOT);
  }

  @Override
  public WebResponse answer(WebRequest call) {
    var name = call.path().substring(ROOT.length());
    if (name.equals("kubeconfig")) {
      return kubeconfig(call.postedFrom(addresses.hub()));
    }
    var current = session.require(call.only("GET"));
    var person = current.person();
    return switch (name) {
      case "me" -> BufferedResponse.json(200, me(current));
      case "access" -> {
        var access = myAccess.of(person);
        var json = AccessJson.of(access, current, addresses);
        yield BufferedResponse.json(200, json.set("quotas", QuotaJson.of(quotas.of(access))));
      }
      case "who-can" ->
          BufferedResponse.json(
              200, AccessJson.of(whoCan.ask(fleet(call, person), query(call.query()), person)));
      case "overview" -> {
        var fleet = fleet(call, person);
        yield new OverviewFeed(
            call, () -> session.find(call).flatMap(now -> fleets.snapshot(fleet, now.person())));
      }
      default -> throw new Refusal(404, "There is no such page");
    };
  }

  private ObjectNode me(Session current) {
    var me = Json.object().put("user", current.person().name());
    var visible = me.putArray("fleets");
    fleets.visibleTo(current.person()).forEach(fleet -> visible.add(fleet.value()));
    var locked = me.putArray("lockedOutOf");
    fleets.lockedTo(current.person()).forEach(fleet -> locked.add(fleet.value()));
    return me;
  }

  private FleetName fleet(WebRequest call, Person person) {
    return Optional.of(call.query().require("fleet"))
        .filter(Names::isDnsLabel)
        .map(FleetName::new)
        .filter(fleet -> fleets.isVisible(fleet, person))
        .orElseThrow(() -> new Refusal(404, "You can see no fleet of that name"));
  }

  private static WhoCanQuery query(Params query) {
    try {
      return new WhoCanQuery(
          query.require("verb"),
          query.require("resource"),
          Optional.empty(),
          Optional.empty(),
          query.find("namespace"));
    } catch (InvalidSpecException e) {
      throw new Refusal(
          400,
          String.valueOf(e.getMessage())
              .replace("--in:", "Namespace:")
              .replace("RESOURCE:", "Resource:")
              .replace("VERB:", "Verb:"));
    }
  }

  /** It holds the browser's own token, so that signing out ends both. */
  private BufferedResponse kubeconfig(WebRequest call) {
    var members =
        myAccess.of(session.require(call).person()).members().stream()
            .map(MyAccess.OnMember::member)
            .toList();
    var user = Json.object().put("token", ConsoleSession.token(call).orElseThrow().value());
    var text = new GatewayContexts(addresses.hub(), addresses::of, authority, user).alone(members);
    return BufferedResponse.of(200, "application/yaml", text)
        .with("Content-Disposition", "attachment; filename=\"fleetwarden.kubeconfig\"");
  }
}
