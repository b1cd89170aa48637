package dev.fleetwarden.cli.review;

import dev.fleetwarden.application.review.DeliverOnce;
import dev.fleetwarden.domain.delivery.Intent;
import dev.fleetwarden.domain.delivery.Stance;
import dev.fleetwarden.domain.fleet.Words;
import dev.fleetwarden.domain.rbac.RbacCatalog;
import dev.fleetwarden.domain.rbac.Window;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;

/** What a user should know about a run, though it is no failure. */
final class Cautions {
  private Cautions() {}

  static List<String> duplicates(DeliverOnce.Result run) {
    return run.duplicates().stream()
        .map(each -> each.id().name() + " is passed over: " + each.readiness().message())
        .toList();
  }

  /** With no operator, nobody watches the clock. */
  static List<String> unwatchedTimes(List<Intent> intents, Instant now) {
    var cautions = new ArrayList<String>();
    for (var intent : intents) {
      if (intent.stance() instanceof Stance.Active active
          && active.policy() instanceof RbacCatalog catalog) {
        var expiring = ahead(catalog, Window::expiresAt, now);
        if (!expiring.isEmpty()) {
          cautions.add(
              intent.id()
                  + ": with --direct nothing will enforce expiresAt; until an apply after that time, access stays through "
                  + Words.few(expiring));
        }
        var starting = ahead(catalog, Window::startsAt, now);
        if (!starting.isEmpty()) {
          cautions.add(
              intent.id()
                  + ": with --direct nothing will act on startsAt; it takes an apply after that time to grant "
                  + Words.few(starting));
        }
      }
    }
    return cautions;
  }

  private static List<String> ahead(
      RbacCatalog catalog, Function<Window, Optional<Instant>> moment, Instant now) {
    return catalog.bindings().stream()
        .flatMap(
            binding ->
                moment
                    .apply(binding.window())
                    .filter(now::isBefore)
                    .map(time -> binding.name() + " (" + time + ")")
                    .stream())
        .toList();
  }
}
