package dev.fleetwarden.application.project;

import dev.fleetwarden.application.runtime.Unavailable;
import dev.fleetwarden.domain.delivery.object.ObjectKey;
import dev.fleetwarden.domain.delivery.object.PolicyId;
import dev.fleetwarden.domain.delivery.object.ResourceKind;
import dev.fleetwarden.domain.fleet.FleetName;
import dev.fleetwarden.domain.project.Project;
import dev.fleetwarden.domain.project.ProjectDetails;
import dev.fleetwarden.domain.project.ProjectNames;
import dev.fleetwarden.domain.project.ProjectOffer;
import dev.fleetwarden.domain.request.RequestRefused;
import dev.fleetwarden.domain.template.JsonReading;
import dev.fleetwarden.domain.validation.InvalidSpecException;
import java.time.InstantSource;

/** Makes a project for a signed-in person. Any replica may, and the leader delivers it. */
public final class RequestProject {
  private static final int MOST_RACES = 100;

  private final ProjectDirectory directory;
  private final ProjectStore projects;
  private final PendingNameStore pending;
  private final ProjectMembers members;
  private final JsonReading json;
  private final String systemNamespace;
  private final InstantSource clock;

  public RequestProject(
      ProjectDirectory directory,
      ProjectStore projects,
      PendingNameStore pending,
      ProjectMembers members,
      JsonReading json,
      String systemNamespace,
      InstantSource clock) {
    this.directory = directory;
    this.projects = projects;
    this.pending = pending;
    this.members = members;
    this.json = json;
    this.systemNamespace = systemNamespace;
    this.clock = clock;
  }

  /**
   * Throws {@link RequestRefused}, or {@link InvalidSpecException} for what is malformed.
   *
   * @param offer one that {@link ProjectOffers} has chosen for the requester
   */
  public PolicyId run(ProjectOffer offer, ProjectDetails project, boolean dryRun) {
    var id = new PolicyId(Project.KIND, offer.id().fleet(), project.name());
    var user = project.requester().orElseThrow();
    try {
      ProjectNames.check(project.name(), systemNamespace);
      requireFree(id);
      offer.template().ifPresent(template -> tryOut(id.fleet(), template, project));
      reserve(id, user, offer.maxProjects(), dryRun);
      if (!dryRun) {
        // If this call fails it may still take effect, so the name then counts until it lapses.
        boolean made = projects.create(offer, project);
        release(id, user);
        if (!made) {
          throw taken(id);
        }
      }
      return id;
    } catch (RequestRefused e) {
      throw offer.explaining(e);
    }
  }

  private void requireFree(PolicyId id) {
    var readable = members.readable(id.fleet()).values();
    var namespace = ObjectKey.of(ResourceKind.NAMESPACE, id.name());
    if (directory.projects(id.fleet()).stream().anyMatch(other -> other.id().equals(id))
        || readable.stream().anyMatch(member -> member.find(namespace).isPresent())
        // They may be the passwords of something that an earlier project has left running.
        || projects.holdsValuesOf(id)) {
      throw taken(id);
    }
    if (directory.privileges(id.fleet(), id.name())
        || readable.stream()
            .flatMap(member -> ProjectNames.bindingsAwaiting(id.name(), member))
            .findAny()
            .isPresent()) {
      throw RequestRefused.notAllowed(
          "The name \""
              + id.name()
              + "\" is reserved, as it or its service accounts have been given privileges already");
    }
  }

  private void tryOut(FleetName fleet, String name, ProjectDetails project) {
    var template =
        directory
            .template(fleet, name)
            .filter(found -> !found.suspended())
            .orElseThrow(
                () ->
                    RequestRefused.notAllowed(
                        "No project can be made now, as the ProjectTemplate "
                            + name
                            + " is missing, invalid or suspended"));
    try {
      template.tryOut(project, json);
    } catch (InvalidSpecException e) {
      throw RequestRefused.notAllowed(
          "The ProjectTemplate "
              + name
              + " cannot be filled in for this request: "
              + e.getMessage());
    }
  }

  /** A name is released only after its project is stored, so one of the two reads has it. */
  private void reserve(PolicyId id, String user, int limit, boolean dryRun) {
    for (int race = 0; race < MOST_RACES; race++) {
      var basis = pending.load(id.fleet(), user);
      var names =
          basis
              .names()
              .reserve(id.name(), projects.requestedBy(id.fleet(), user), limit, clock.instant());
      if (dryRun || pending.save(id.fleet(), user, names, basis)) {
        return;
      }
    }
    throw new RequestRefused(
        RequestRefused.Ground.TOO_MANY, "You have too many requests under way");
  }

  private void release(PolicyId id, String user) {
    try {
      for (int race = 0; race < MOST_RACES; race++) {
        var basis = pending.load(id.fleet(), user);
        if (pending.save(id.fleet(), user, basis.names().without(id.name()), basis)) {
          return;
        }
      }
    } catch (Unavailable _) {
      // The name lapses by itself, and the project is made or refused all the same.
    }
  }

  private static RequestRefused taken(PolicyId id) {
    return new RequestRefused(
        RequestRefused.Ground.CONFLICT, "The name \"" + id.name() + "\" is taken");
  }
}
