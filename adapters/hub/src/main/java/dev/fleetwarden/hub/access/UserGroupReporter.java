package dev.fleetwarden.hub.access;

import dev.fleetwarden.api.Api;
import dev.fleetwarden.api.Conditions;
import dev.fleetwarden.api.access.UserGroupResource;
import dev.fleetwarden.api.access.UserGroupStatus;
import dev.fleetwarden.api.access.UserGroups;
import dev.fleetwarden.application.runtime.Service;
import dev.fleetwarden.domain.access.UserGroup;
import dev.fleetwarden.domain.fleet.InvalidSpecException;
import dev.fleetwarden.domain.fleet.Readiness;
import dev.fleetwarden.hub.runtime.StatusWriter;
import dev.fleetwarden.kubeclient.Events;
import dev.fleetwarden.kubeclient.Mirror;
import dev.fleetwarden.kubeclient.Mirrors;
import java.time.Duration;
import java.time.InstantSource;
import java.util.Optional;

/** Writes each UserGroup's status. */
public final class UserGroupReporter implements Service {
  private final Mirror<UserGroupResource> groups;
  private final InstantSource clock;
  private final StatusWriter<UserGroupStatus, UserGroupResource> writer;

  public UserGroupReporter(Mirrors mirrors, Events events, InstantSource clock) {
    this.groups = mirrors.of(UserGroupResource.class);
    this.clock = clock;
    this.writer =
        new StatusWriter<>(
            mirrors.connection(),
            groups,
            this::status,
            (_, after) -> events.readiness(after, Conditions.current(after)));
  }

  private Optional<UserGroupStatus> status(UserGroupResource group) {
    long generation = Api.generationOf(group);
    return Optional.of(
        new UserGroupStatus(
            generation,
            Conditions.of(readiness(group), generation, group.getStatus(), clock.instant())));
  }

  private static Readiness readiness(UserGroupResource group) {
    try {
      return UserGroups.toGroup(group).readiness();
    } catch (InvalidSpecException e) {
      return Readiness.stalled(UserGroup.Reason.INVALID, e.getMessage());
    }
  }

  @Override
  public void start() {
    groups.onKey(key -> writer.wake(key, Duration.ZERO));
  }

  @Override
  public void close() {
    writer.close();
  }
}
