package dev.fleetwarden.application.project;

import dev.fleetwarden.application.runtime.Unavailable;
import dev.fleetwarden.domain.access.Person;
import dev.fleetwarden.domain.delivery.object.PolicyId;
import dev.fleetwarden.domain.fleet.MemberId;
import dev.fleetwarden.domain.project.Project;
import dev.fleetwarden.domain.project.StoredProject;
import dev.fleetwarden.domain.request.RequestRefused;
import dev.fleetwarden.domain.text.Words;

/** Deletes a self-service project for one of its administrators. Any replica may. */
public final class DeleteProject {
  /** A new project's status changes a few times, and each change fails a conditional deletion. */
  private static final int MOST_RACES = 10;

  private final ProjectDirectory directory;
  private final ProjectStore projects;
  private final ProjectOffers people;
  private final ProjectMembers members;

  public DeleteProject(
      ProjectDirectory directory,
      ProjectStore projects,
      ProjectOffers people,
      ProjectMembers members) {
    this.directory = directory;
    this.projects = projects;
    this.people = people;
    this.members = members;
  }

  /** Throws {@link RequestRefused}. */
  public void run(MemberId through, String name, Person person, boolean dryRun) {
    var fleet = through.fleet();
    var id = new PolicyId(Project.KIND, fleet, name);
    var local =
        people
            .as(fleet, person)
            .filter(
                _ -> directory.projects(fleet).stream().anyMatch(known -> known.id().equals(id)))
            .orElseThrow(() -> StoredProject.notTheirs(name));
    for (int race = 0; race < MOST_RACES; race++) {
      var project = projects.read(id).orElseThrow(() -> StoredProject.notTheirs(name));
      project.requireDeletableBy(local);
      requireNoNamesake(through, id);
      if (dryRun || project.deleting() || projects.delete(project)) {
        return;
      }
    }
    throw new Unavailable("The project " + name + " keeps changing; try again");
  }

  /** The person may mean the namespace that they see, and would lose others of its name. */
  private void requireNoNamesake(MemberId through, PolicyId id) {
    if (!members.hasNamesake(through, id)) {
      return;
    }
    var holders = members.holding(id);
    if (!holders.isEmpty()) {
      throw RequestRefused.notAllowed(
          "The namespace \"%s\" on %s is not your project's. To delete the project, do so on a member that has it: %s"
              .formatted(id.name(), through, Words.few(holders)));
    }
  }
}
