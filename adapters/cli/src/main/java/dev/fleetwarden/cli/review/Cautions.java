package dev.fleetwarden.cli.review;

import dev.fleetwarden.application.review.DeliverOnce;
import dev.fleetwarden.domain.delivery.Intent;
import dev.fleetwarden.domain.delivery.Stance;
import dev.fleetwarden.domain.fleet.Words;
import dev.fleetwarden.domain.rbac.Binding;
import dev.fleetwarden.domain.rbac.RbacCatalog;
import dev.fleetwarden.domain.rbac.Window;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;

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
      var expiring = ahead(intent, Window::expiresAt, now);
      if (!expiring.isEmpty()) {
        cautions.add(
            intent.id()
                + ": with --direct nothing will enforce expiresAt; until an apply after that time, access stays through "
                + Words.few(expiring));
      }
      var starting = ahead(intent, Window::startsAt, now);
      if (!starting.isEmpty()) {
        cautions.add(
            intent.id()
                + ": with --direct nothing will act on startsAt; it takes an apply after that time to grant "
                + Words.few(starting));
      }
    }
    return cautions;
  }

  private static List<String> ahead(
      Intent intent, Function<Window, Optional<Instant>> moment, Instant now) {
    return bindings(intent)
        .flatMap(
            binding ->
                moment
                    .apply(binding.window())
                    .filter(now::isBefore)
                    .map(time -> binding.name() + " (" + time + ")")
                    .stream())
        .toList();
  }

  /** Access that starts later is in no diff, and a reviewer must still see it. */
  static List<String> laterGrants(List<Intent> intents, Instant now) {
    return intents.stream()
        .flatMap(
            intent ->
                bindings(intent)
                    .flatMap(
                        binding ->
                            binding
                                .window()
                                .startsAt()
                                .filter(now::isBefore)
                                .map(
                                    start ->
                                        "%s: from %s, %s grants %s to %s"
                                            .formatted(
                                                intent.id(),
                                                start,
                                                binding.name(),
                                                binding.role(),
                                                binding.subjects().stream()
                                                    .map(Object::toString)
                                                    .collect(Collectors.joining(", "))))
                                .stream()))
        .toList();
  }

  private static Stream<Binding> bindings(Intent intent) {
    return intent.stance() instanceof Stance.Active active
            && active.policy() instanceof RbacCatalog catalog
        ? catalog.bindings().stream()
        : Stream.empty();
  }
}
