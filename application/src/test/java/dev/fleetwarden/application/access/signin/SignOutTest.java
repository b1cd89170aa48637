package dev.fleetwarden.application.access.signin;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.fleetwarden.application.runtime.Unavailable;
import dev.fleetwarden.domain.access.signin.Session;
import org.junit.jupiter.api.Test;

class SignOutTest extends SignInFixture {
  @Test
  void aTokenEndsItselfAndNoOther() {
    var laptop = token("ann");
    var phone = token("ann");

    signOut.end(laptop);
    signOut.end(laptop);

    assertThat(owner(laptop)).isEmpty();
    assertThat(owner(phone)).isPresent();
  }

  @Test
  void everywhereEndsOneUsersTokensAndCodes() {
    token("ann");
    token(person("ann"));
    var bobs = token("bob");
    var annsCode = code("ann");
    var bobsCode = code("bob");

    assertThat(signOut.everywhere("ann")).isEqualTo(2);

    assertThat(sessions.all()).map(Session::name).containsExactly(bobs.name());
    assertThat(redeem(annsCode)).isEmpty();
    assertThat(redeem(bobsCode)).isPresent();
  }

  @Test
  void aCodeThatIsRedeemedMeanwhileDoesNotSurviveAsAToken() {
    var code = code("ann");
    codes.beforeNext("take", () -> assertThat(redeem(code)).isPresent());

    assertThat(signOut.everywhere("ann")).isEqualTo(1);

    assertThat(sessions.all()).isEmpty();
  }

  @Test
  void aFailureIsNeverReportedAsASignOutAndARetryFinishesIt() {
    var token = token("ann");
    token("ann");

    sessions.setDown(true);
    assertThatThrownBy(() -> signOut.end(token)).isInstanceOf(Unavailable.class);
    sessions.setDown(false);
    sessions.timeOutNext("remove");
    assertThatThrownBy(() -> signOut.everywhere("ann")).isInstanceOf(Unavailable.class);

    assertThat(signOut.everywhere("ann")).isEqualTo(1);
    assertThat(sessions.all()).isEmpty();
  }
}
