package dev.fleetwarden.application.access;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.fleetwarden.application.runtime.Unavailable;
import dev.fleetwarden.domain.access.Person;
import dev.fleetwarden.domain.fleet.FleetName;
import dev.fleetwarden.domain.rbac.Subject;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;

/** What the use cases may rely on, of the hub's RBAC. */
public abstract class HubAuthorizerContract {
  private static final Person ZOE = new Person("zoë", Set.of("sre"));
  private static final Person BOB = new Person("bob", Set.of());

  protected abstract HubAuthorizer authorizer();

  /** A new fleet, whose members this subject alone may list. */
  protected abstract FleetName fleetOpenTo(Subject subject);

  protected abstract void setDown(boolean down);

  @Test
  void aRightOfTheUserOrOfTheirGroupCountsInItsOwnFleet() {
    var bobs = fleetOpenTo(Subject.user("bob"));
    var sres = fleetOpenTo(Subject.group("sre"));

    assertThat(List.of(ZOE, BOB))
        .filteredOn(person -> authorizer().maySee(person, bobs))
        .containsExactly(BOB);
    assertThat(List.of(ZOE, BOB))
        .filteredOn(person -> authorizer().maySee(person, sres))
        .containsExactly(ZOE);
    assertThat(authorizer().maySee(new Person("zoë", Set.of()), sres)).isFalse();
  }

  @Test
  void whoeverIsSignedInIsAuthenticated() {
    assertThat(authorizer().maySee(BOB, fleetOpenTo(Subject.group("system:authenticated"))))
        .isTrue();
  }

  @Test
  void anOutageIsNoAnswerAndIsNotRemembered() {
    var fleet = fleetOpenTo(Subject.user("zoë"));

    setDown(true);
    assertThatThrownBy(() -> authorizer().maySee(ZOE, fleet)).isInstanceOf(Unavailable.class);

    setDown(false);
    assertThat(authorizer().maySee(ZOE, fleet)).isTrue();
  }
}
