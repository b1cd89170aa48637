package dev.fleetwarden.application.review;

import static java.util.Objects.requireNonNull;

import dev.fleetwarden.application.delivery.Contact;
import dev.fleetwarden.domain.access.EffectiveAccess;
import dev.fleetwarden.domain.access.Entitlement;
import dev.fleetwarden.domain.access.Inquiry;
import dev.fleetwarden.domain.access.Question;
import dev.fleetwarden.domain.access.Requester;
import dev.fleetwarden.domain.fleet.Failure;
import dev.fleetwarden.domain.fleet.MemberName;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;

/** Answers who has which access, across a fleet. */
public final class AuditAccess {
  private final ReadFleet reader;
  private final ResourceDiscovery discovery;

  public AuditAccess(ReadFleet reader, ResourceDiscovery discovery) {
    this.reader = reader;
    this.discovery = discovery;
  }

  /**
   * One member's answer to "who can?".
   *
   * @param understood false if the member serves no such resource
   */
  public record Holders(Question question, boolean understood, List<Entitlement> entitlements) {}

  public Canvass<Holders> whoCan(Inquiry inquiry, List<Contact> contacts, Duration timeout) {
    var directories = new HashMap<MemberName, CompletableFuture<ResourceDiscovery.Result>>();
    for (var contact : contacts) {
      if (contact instanceof Contact.Reachable(var member, var access)) {
        var late =
            new ResourceDiscovery.Result.Unknown(
                Failure.unreachable("no list of resources in time"));
        directories.put(
            member.id().name(),
            CompletableFuture.supplyAsync(() -> discovery.of(access), Thread::startVirtualThread)
                .completeOnTimeout(late, timeout.toMillis(), TimeUnit.MILLISECONDS));
      }
    }
    var members = reader.run(contacts, EffectiveAccess.KINDS, timeout);
    var answers = new TreeMap<MemberName, Holders>();
    var silent = new TreeMap<>(members.silent());
    for (var member : members.answers().entrySet()) {
      switch (requireNonNull(directories.get(member.getKey())).join()) {
        case ResourceDiscovery.Result.Unknown(var cause) ->
            silent.put(member.getKey(), cause.message());
        case ResourceDiscovery.Result.Served(var directory) -> {
          var question = inquiry.on(directory);
          var entitlements = EffectiveAccess.of(member.getValue()).whoCan(question);
          answers.put(
              member.getKey(),
              new Holders(question, inquiry.isUnderstoodBy(directory), entitlements));
        }
      }
    }
    return new Canvass<>(answers, silent);
  }

  public Canvass<List<Entitlement>> heldBy(
      Requester requester, List<Contact> contacts, Duration timeout) {
    return reader
        .run(contacts, EffectiveAccess.KINDS, timeout)
        .map(member -> EffectiveAccess.of(member).heldBy(requester));
  }
}
