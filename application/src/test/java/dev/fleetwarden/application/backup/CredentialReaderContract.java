package dev.fleetwarden.application.backup;

import static dev.fleetwarden.application.backup.TestObjects.FLEET;
import static dev.fleetwarden.application.backup.TestObjects.object;
import static dev.fleetwarden.application.backup.TestObjects.with;
import static org.assertj.core.api.Assertions.assertThat;

import dev.fleetwarden.application.delivery.registry.ResolvedMember;
import dev.fleetwarden.domain.backup.FleetObject;
import dev.fleetwarden.domain.delivery.object.Tree;
import dev.fleetwarden.domain.fleet.ConnectionState.Cause;
import dev.fleetwarden.domain.fleet.MemberId;
import java.time.Instant;
import java.util.Optional;
import org.junit.jupiter.api.Test;

/** What a restore may rely on, of the reading of Secrets. */
public abstract class CredentialReaderContract {
  protected static final FleetObject LEASE =
      with(
          object("fleetwarden.dev/v1", "CertificateLease", FLEET.value(), "one"),
          "spec secretRef name",
          "one");

  private static final FleetObject MEMBER =
      with(
          object("fleetwarden.dev/v1", "MemberCluster", FLEET.value(), "one"),
          "spec kubeconfigSecretRef name",
          "one");
  private static final FleetObject DAMAGED = secret("junk");

  /** Nothing listens there, and a reader does not find that out. */
  private static final String SERVER = "https://127.0.0.1:1";

  protected abstract CredentialReader reader();

  /** A Secret's value: a kubeconfig with no certificate. */
  protected abstract String kubeconfigFor(String server);

  /** A Secret's value. */
  protected abstract String credentialEndingAt(Instant end);

  protected static FleetObject secret(String value) {
    return TestObjects.secret("one", value);
  }

  @Test
  void aMemberIsReachedAsItsSecretSays() {
    assertThat(reader().resolve(MEMBER, Optional.of(secret(kubeconfigFor(SERVER)))))
        .isInstanceOfSatisfying(
            ResolvedMember.Reachable.class,
            found -> {
              assertThat(found.member().id()).isEqualTo(MemberId.of(FLEET.value(), "one"));
              assertThat(found.access().server()).isEqualTo(SERVER);
            });
  }

  @Test
  void aMissingSecretADamagedOneAndASuspensionAreEachRefusedWithTheirCause() {
    var suspended = with(MEMBER, "spec suspend", new Tree.Flag(true));

    assertRefused(MEMBER, Optional.empty(), Cause.SECRET_NOT_FOUND);
    assertRefused(MEMBER, Optional.of(DAMAGED), Cause.INVALID_KUBECONFIG);
    assertRefused(suspended, Optional.of(secret(kubeconfigFor(SERVER))), Cause.SUSPENDED);
  }

  @Test
  void aCertificatesEndIsReadThoughItHasPassed() {
    var end = Instant.parse("2020-01-01T09:00:00Z");

    assertThat(reader().expiryOf(LEASE, secret(credentialEndingAt(end)))).hasValue(end);
  }

  @Test
  void whatHoldsNoCertificateHasNoEnd() {
    assertThat(reader().expiryOf(LEASE, secret(kubeconfigFor(SERVER)))).isEmpty();
    assertThat(reader().expiryOf(LEASE, DAMAGED)).isEmpty();
  }

  private void assertRefused(FleetObject member, Optional<FleetObject> secret, Cause cause) {
    assertThat(reader().resolve(member, secret))
        .isInstanceOfSatisfying(
            ResolvedMember.Refused.class,
            refused -> assertThat(refused.reason().cause()).isEqualTo(cause));
  }
}
