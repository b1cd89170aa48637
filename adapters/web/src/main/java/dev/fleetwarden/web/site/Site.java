package dev.fleetwarden.web.site;

import dev.fleetwarden.application.access.GatewayAudit;
import dev.fleetwarden.application.access.GatewayAuthorizer;
import dev.fleetwarden.application.access.MyAccess;
import dev.fleetwarden.application.access.OcClusterNames;
import dev.fleetwarden.application.access.RightsCache;
import dev.fleetwarden.application.access.VisibleFleets;
import dev.fleetwarden.application.access.WhoCan;
import dev.fleetwarden.application.access.signin.Authenticator;
import dev.fleetwarden.application.access.signin.SignIn;
import dev.fleetwarden.application.access.signin.SignOut;
import dev.fleetwarden.application.project.SelfService;
import dev.fleetwarden.application.quota.AppliedQuotas;
import dev.fleetwarden.domain.access.gateway.MemberAddresses;
import dev.fleetwarden.web.console.ConsoleData;
import dev.fleetwarden.web.console.ConsolePages;
import dev.fleetwarden.web.console.ConsoleSession;
import dev.fleetwarden.web.gateway.BareAddress;
import dev.fleetwarden.web.gateway.Gateway;
import dev.fleetwarden.web.gateway.MemberList;
import dev.fleetwarden.web.gateway.MemberRelay;
import dev.fleetwarden.web.gateway.OcLogin;
import dev.fleetwarden.web.gateway.OpenShiftApi;
import dev.fleetwarden.web.gateway.TemplateProcessor;
import dev.fleetwarden.web.http.Section;
import dev.fleetwarden.web.oauth.SignInPages;
import dev.fleetwarden.web.oauth.TokenEndpoint;
import dev.fleetwarden.web.project.ProjectApi;
import java.util.List;
import java.util.Optional;

/** The use cases behind the public address, and the sections that serve them. */
public record Site(
    MemberAddresses addresses,
    SignIn signIn,
    SignOut signOut,
    Authenticator authenticator,
    GatewayAuthorizer authorizer,
    RightsCache rights,
    MemberRelay relay,
    GatewayAudit audit,
    OcClusterNames ocNames,
    AppliedQuotas quotas,
    VisibleFleets fleets,
    WhoCan whoCan,
    MyAccess myAccess,
    SelfService selfService,
    TemplateProcessor templates) {

  /**
   * The narrower before the wider. The gateway is first, so that a member's host serves nothing
   * else.
   *
   * @param authority what signs the hub's certificate, in PEM, if clients would not know it
   */
  public List<Section> sections(Optional<String> authority) {
    var hub = addresses.hub();
    var oc = new OcLogin(addresses, ocNames, myAccess);
    var session = new ConsoleSession(authenticator);
    return List.of(
        new Gateway(
            addresses,
            authenticator,
            authorizer,
            oc,
            new OpenShiftApi(rights, signOut, relay, selfService, templates, quotas),
            relay,
            audit),
        new ProjectApi(hub, authenticator, selfService),
        new MemberList(addresses, authenticator, myAccess),
        new BareAddress(hub, authenticator, oc),
        new TokenEndpoint(hub, signIn, signOut),
        new SignInPages(hub, signIn),
        new ConsoleData(addresses, authority, session, fleets, whoCan, myAccess, quotas),
        new ConsolePages(hub, session, signIn, signOut));
  }
}
