package dev.fleetwarden.domain.access.gateway;

import dev.fleetwarden.domain.fleet.MemberId;
import dev.fleetwarden.domain.validation.Names;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.Stream;

/** The DNS domain below which each member has a host of its own: {@code <member>.<fleet>.D}. */
public record MemberDomain(String name) {
  public MemberDomain {
    if (!isHost(name) || name.matches("(.*\\.)?\\d+")) {
      throw new IllegalArgumentException(
          "\"" + name + "\" is not a DNS name such as clusters.example.com");
    }
  }

  /** Accepts capitals and a final dot. */
  public static MemberDomain parse(String text) {
    return new MemberDomain(canonical(text.strip()));
  }

  /** Nothing if the name is too long for DNS. */
  public Optional<String> hostOf(MemberId member) {
    return Optional.of(member.name() + "." + member.fleet() + "." + name)
        .filter(MemberDomain::isHost);
  }

  /** A member's name may hold dots and a fleet's may not, so a host has only one reading. */
  public Optional<MemberId> memberAt(String host) {
    var whole = canonical(host);
    if (!whole.endsWith("." + name) || !Names.isDnsSubdomain(whole)) {
      return Optional.empty();
    }
    var both = whole.substring(0, whole.length() - name.length() - 1);
    int dot = both.lastIndexOf('.');
    var fleet = both.substring(dot + 1);
    return dot > 0 && Names.isDnsLabel(fleet)
        ? Optional.of(MemberId.of(fleet, both.substring(0, dot)))
        : Optional.empty();
  }

  private static String canonical(String host) {
    return (host.endsWith(".") ? host.substring(0, host.length() - 1) : host)
        .toLowerCase(Locale.ROOT);
  }

  private static boolean isHost(String text) {
    return Names.isDnsSubdomain(text)
        && Stream.of(text.split("\\.", -1)).allMatch(Names::isDnsLabel);
  }

  @Override
  public String toString() {
    return name;
  }
}
