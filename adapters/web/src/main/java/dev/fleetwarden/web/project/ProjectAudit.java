package dev.fleetwarden.web.project;

import dev.fleetwarden.domain.access.Person;
import dev.fleetwarden.domain.delivery.object.PolicyId;
import dev.fleetwarden.domain.request.RequestRefused;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The audit lines of self-service. The gateway's own line has no name, since that is in the body.
 */
public final class ProjectAudit {
  private static final Logger LOG = LoggerFactory.getLogger("audit");

  private ProjectAudit() {}

  public static void requested(Person by, PolicyId project) {
    LOG.atInfo()
        .addKeyValue("by", by.name())
        .addKeyValue("project", project)
        .log("project requested");
  }

  static void refused(Person by, RequestRefused why) {
    LOG.atWarn()
        .addKeyValue("by", by.name())
        .addKeyValue("error", why.getMessage())
        .log("project refused");
  }
}
