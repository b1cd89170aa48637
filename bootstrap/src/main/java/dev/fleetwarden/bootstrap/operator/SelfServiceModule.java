package dev.fleetwarden.bootstrap.operator;

import com.google.inject.AbstractModule;
import com.google.inject.Provides;
import com.google.inject.Singleton;
import dev.fleetwarden.api.project.Templates;
import dev.fleetwarden.application.access.MemberChanges;
import dev.fleetwarden.application.access.MemberOffers;
import dev.fleetwarden.application.project.DeleteProject;
import dev.fleetwarden.application.project.ProjectDirectory;
import dev.fleetwarden.application.project.ProjectMembers;
import dev.fleetwarden.application.project.ProjectOffers;
import dev.fleetwarden.application.project.ProjectStore;
import dev.fleetwarden.application.project.RequestProject;
import dev.fleetwarden.application.project.SelfService;
import dev.fleetwarden.cli.run.ControllerName;
import dev.fleetwarden.cli.run.RunOptions;
import dev.fleetwarden.hub.project.CachedProjects;
import dev.fleetwarden.hub.project.HubProjects;
import dev.fleetwarden.hub.runtime.SystemNamespace;
import dev.fleetwarden.kubeclient.watch.WatchCaches;
import dev.fleetwarden.web.gateway.TemplateProcessor;
import java.security.SecureRandom;
import java.time.InstantSource;

/**
 * Projects that signed-in people make. With the controller {@code projects} off, nothing is
 * offered.
 */
final class SelfServiceModule extends AbstractModule {
  @Override
  protected void configure() {
    Constructors.bind(
        binder(),
        HubProjects.class,
        ProjectOffers.class,
        ProjectMembers.class,
        MemberChanges.class,
        DeleteProject.class,
        SelfService.class);
    bind(ProjectStore.class).to(HubProjects.class);
    bind(MemberOffers.class).to(ProjectOffers.class);
  }

  @Provides
  @Singleton
  ProjectDirectory directory(WatchCaches caches, RunOptions options) {
    return options.runs(ControllerName.PROJECTS)
        ? new CachedProjects(caches)
        : new ProjectDirectory.Empty();
  }

  @Provides
  TemplateProcessor templates() {
    var random = new SecureRandom();
    return template -> Templates.process(template, random::nextInt);
  }

  @Provides
  RequestProject requesting(
      ProjectDirectory directory,
      HubProjects hub,
      ProjectMembers members,
      SystemNamespace system,
      InstantSource clock) {
    return new RequestProject(directory, hub, hub, members, Templates.JSON, system.name(), clock);
  }
}
