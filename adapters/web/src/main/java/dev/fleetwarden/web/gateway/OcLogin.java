package dev.fleetwarden.web.gateway;

import dev.fleetwarden.application.access.MyAccess;
import dev.fleetwarden.application.access.OcClusterNames;
import dev.fleetwarden.domain.access.Person;
import dev.fleetwarden.domain.access.gateway.GatewayPath;
import dev.fleetwarden.domain.access.gateway.MemberAddresses;
import dev.fleetwarden.domain.fleet.MemberId;
import dev.fleetwarden.domain.text.Words;
import dev.fleetwarden.web.http.Refusal;
import dev.fleetwarden.web.http.WebRequest;
import java.util.Optional;
import java.util.regex.Pattern;

/**
 * {@code oc login} and {@code oc project} write a cluster entry that is named by host and port
 * alone, over any that has that name. Both first ask who the user is, and that is the one call at
 * which they can be stopped, and at which they print a reason.
 */
public record OcLogin(MemberAddresses addresses, OcClusterNames names, MyAccess access) {
  /** The program's file name leads it, such as {@code oc.exe} or {@code oc-4.20}. */
  private static final Pattern USER_AGENT = Pattern.compile("oc(?:[-_.\\d][^/]*)?/");

  private static final Pattern WHO_AM_I =
      Pattern.compile(
          "/apis/(?:authentication\\.k8s\\.io/[^/]+/selfsubjectreviews|user\\.openshift\\.io/v1/users/(?:~|%7E))$");

  static boolean isOc(WebRequest call) {
    return USER_AGENT.matcher(call.header("User-Agent").orElse("")).lookingAt();
  }

  static boolean asksWhoAmI(WebRequest call) {
    return isOc(call) && WHO_AM_I.matcher(call.path()).find();
  }

  /** After a 403 or a 404, oc makes up a user name and reports success. */
  static Refusal audible(WebRequest call, Refusal refusal) {
    return (refusal.status() == 403 || refusal.status() == 404) && asksWhoAmI(call)
        ? new Refusal(400, refusal.reason())
        : refusal;
  }

  /** Refuses if the entry that oc is about to write could be another member's too. */
  void requireOwnEntry(WebRequest call, GatewayPath path) {
    if (!asksWhoAmI(call)) {
      return;
    }
    if (names.isTakenFrom(path.member()) && addresses.domain().isPresent()) {
      throw new Refusal(
          400,
          "oc would give %s the same name as an older member, as it writes dots as dashes. %s"
              .formatted(path.member(), withoutOcLogin()));
    }
    if (!path.isOnOwnHost()) {
      throw new Refusal(
          400,
          "oc names a cluster by its host, so at this address its contexts would reach other members. "
              + instead(path.member())
              + " If this was oc new-project, the project is made; --skip-config-write leaves out this step."
              + " For oc whoami and oc logout, which ask the same, use kubectl auth whoami and fleetwarden logout "
              + addresses.hub());
    }
  }

  private String instead(MemberId member) {
    var own = addresses.ownAddress(member);
    if (own.isPresent()) {
      return "Use oc login %s, or run fleetwarden login %s again."
          .formatted(own.get(), addresses.hub());
    }
    var lack =
        addresses.domain().isEmpty()
            ? "The hub runs without --member-domain, so members have no hosts of their own."
            : addresses
                .hostOf(member)
                .map(host -> "The hub's certificate does not cover " + host + ".")
                .orElse("This member's name is too long for a host of its own.");
    return lack + " " + withoutOcLogin();
  }

  private String withoutOcLogin() {
    return "Run fleetwarden login %s, and choose a namespace with -n or oc config set-context."
        .formatted(addresses.hub());
  }

  /** For someone who came to an address that is no member's. */
  String addressesFor(Person person) {
    var summary = access.of(person);
    var members = summary.members().stream().map(MyAccess.OnMember::member).toList();
    var gap =
        !summary.missed().isEmpty()
            ? " " + Words.few(summary.missed()) + " did not answer."
            : summary.isInDoubt() ? " Not every member answered." : "";
    if (members.isEmpty()) {
      return "No member is known to grant you anything." + gap;
    }
    boolean hasPaths = members.stream().map(addresses::ownAddress).anyMatch(Optional::isEmpty);
    return "You may use: %s (fleetwarden login %s writes a context for each%s).%s"
        .formatted(
            Words.few(members.stream().map(addresses::of).toList()),
            addresses.hub(),
            hasPaths ? "; oc login takes no address with a path" : "",
            gap);
  }
}
