package dev.fleetwarden.application.access.signin;

import static dev.fleetwarden.application.Await.soon;
import static org.assertj.core.api.Assertions.assertThat;

import dev.fleetwarden.application.runtime.Next;
import dev.fleetwarden.domain.access.signin.CodeGrant;
import java.time.Duration;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

class TokenCleanerTest extends SignInFixture {
  @AutoClose private final TokenCleaner cleaner = new TokenCleaner(signOut, sharedTokens, clock);

  @Test
  void removesWhatHasExpiredAndNothingElse() {
    token("ann");
    code("ann");
    advance(LIFETIME);
    var token = token("bob");
    var code = code("bob");

    cleaner.start();

    soon().until(() -> sessions.all().size() == 1);
    assertThat(owner(token)).isPresent();
    assertThat(codes.all()).map(CodeGrant::name).containsExactly(code.name());
  }

  @Test
  void afterAnOutageItBacksOffAndThenCatchesUp() {
    token("ann");
    advance(LIFETIME);

    sessions.setDown(true);
    assertThat(cleaner.run()).isEqualTo(Next.RETRY);

    sessions.setDown(false);
    assertThat(cleaner.run()).isEqualTo(Next.after(Duration.ofMinutes(1)));
    assertThat(sessions.all()).isEmpty();
  }
}
