package dev.fleetwarden.domain.access.signin;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.fleetwarden.domain.access.Person;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.Test;

class ClaimMappingTest {
  private static final ClaimMapping MAPPING = new ClaimMapping("upn", "groups", "");
  private static final Person IN_SRE = new Person("ann", Set.of("sre"));
  private static final Person IN_NONE = new Person("ann", Set.of());
  private static final Claims THIN = Claims.ofIdToken(Map.of("sub", "1", "upn", "ann"));

  @Test
  void missingGroupsAreNoneOnlyWhenEverySourceHasAnswered() throws Rejection {
    assertThat(MAPPING.personIn(THIN.withUserInfo(Map.of("sub", "1")), IN_SRE)).isEqualTo(IN_NONE);

    for (var partial :
        List.of(THIN.withUserInfoRefused(), Claims.NO_ID_TOKEN.withUserInfo(Map.of("sub", "1")))) {
      assertThatThrownBy(() -> MAPPING.personIn(partial, IN_SRE))
          .hasMessageContaining("did not tell the claim groups");
      assertThat(MAPPING.personIn(partial, IN_NONE)).isEqualTo(IN_NONE);
    }
  }

  @Test
  void userinfoFillsInAndNeverOverrules() throws Rejection {
    var told = Map.<String, Object>of("sub", "1", "upn", "bob", "groups", List.of("sre"));

    assertThat(MAPPING.personIn(THIN.withUserInfo(told))).isEqualTo(IN_SRE);
    assertThatThrownBy(() -> THIN.withUserInfo(Map.of("sub", "2")))
        .hasMessageContaining("someone else");
    assertThatThrownBy(() -> MAPPING.personIn(Claims.NO_ID_TOKEN.withUserInfo(told), IN_SRE))
        .hasMessageContaining("name has changed");
  }

  @Test
  void groupsThatAreWithheldOrUnreadableAreNotNone() {
    Map.of(
            Map.entry("_claim_names", Map.of("groups", "src1")), "too many groups",
            Map.entry("hasgroups", true), "too many groups",
            Map.entry("groups", Map.of("sre", true)), "neither text nor a list")
        .forEach(
            (claim, reason) -> {
              var claims = Claims.ofIdToken(Map.ofEntries(Map.entry("upn", "ann"), claim));
              assertThatThrownBy(() -> MAPPING.personIn(claims)).hasMessageContaining(reason);
              assertThatThrownBy(() -> MAPPING.personIn(claims, IN_NONE))
                  .hasMessageContaining(reason);
            });
  }

  @Test
  void anOverageDoesNotConcernAHubThatReadsRoles() throws Rejection {
    var claims =
        Claims.ofIdToken(
            Map.of("upn", "ann", "hasgroups", true, "_claim_names", Map.of("groups", "src1")));

    assertThat(new ClaimMapping("upn", "roles", "").personIn(claims)).isEqualTo(IN_NONE);
  }

  @Test
  void anAddressNeedsUserinfoUntilItIsKnownWhetherItIsVerified() throws Rejection {
    var byEmail = new ClaimMapping("email", "groups", "");
    var claims = Claims.ofIdToken(Map.of("email", "ann@example.com", "groups", List.of()));

    assertThat(byEmail.needsUserInfo(claims)).isTrue();
    assertThat(byEmail.needsUserInfo(claims.withUserInfo(Map.of("email_verified", true))))
        .isFalse();
  }
}
