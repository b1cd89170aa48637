package dev.fleetwarden.application.discovery;

import static org.assertj.core.api.Assertions.assertThat;

import dev.fleetwarden.domain.discovery.ClusterOwner;
import dev.fleetwarden.domain.discovery.ExistingMember;
import dev.fleetwarden.domain.fleet.Failure;
import dev.fleetwarden.domain.label.Labels;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.function.Executable;

public abstract class MemberEntryContract {
  protected static final ExistingMember.Discovered FIRST =
      new ExistingMember.Discovered(
          new ClusterOwner("cluster.x-k8s.io/v1beta1", "uid-1"),
          Labels.of("env", "prod").with("mine", "kept"),
          Set.of("env"));
  protected static final ExistingMember.Discovered SECOND =
      new ExistingMember.Discovered(
          new ClusterOwner("cluster.x-k8s.io/v1beta2", "uid-2"), Labels.NONE, Set.of());

  /** The one name, as it is now. */
  protected abstract MemberEntry look();

  protected abstract void enrolByHand();

  /** As a restore from a backup does. */
  protected abstract void dropOwner();

  protected abstract void disconnect();

  protected abstract Failure failureOf(Executable call);

  @Test
  void aMemberIsReadAsItWasWrittenUntilItIsRemoved() {
    assertThat(look().read()).isEqualTo(new ExistingMember.Nobody());
    look().write(FIRST);
    assertThat(look().read()).isEqualTo(FIRST);
    look().write(SECOND);
    assertThat(look().read()).isEqualTo(SECOND);
    look().remove();
    assertThat(look().read()).isEqualTo(new ExistingMember.Nobody());
  }

  @Test
  void oneThatLostItsOwnerIsStillKnown() {
    look().write(FIRST);
    dropOwner();

    assertThat(look().read())
        .isEqualTo(new ExistingMember.Restored(FIRST.labels(), FIRST.copied()));
  }

  @Test
  void anOldLookOverwritesNoEdit() {
    look().write(FIRST);
    var old = look();
    dropOwner();

    assertThat(failureOf(() -> old.write(SECOND))).isInstanceOf(Failure.Stale.class);
  }

  @Test
  void anOldLookNeitherOverwritesNorRemovesAPersonsMember() {
    var beforeAny = look();
    look().write(FIRST);
    var old = look();
    look().remove();
    enrolByHand();

    assertThat(failureOf(() -> beforeAny.write(SECOND))).isInstanceOf(Failure.Stale.class);
    assertThat(failureOf(old::remove)).isInstanceOf(Failure.Stale.class);
    assertThat(look().read()).isEqualTo(new ExistingMember.Foreign());
  }

  @Test
  void anOutageIsNoSuccess() {
    look().write(FIRST);
    var entry = look();
    disconnect();

    assertThat(failureOf(() -> entry.write(SECOND))).isInstanceOf(Failure.Retriable.class);
    assertThat(failureOf(entry::remove)).isInstanceOf(Failure.Retriable.class);
  }
}
