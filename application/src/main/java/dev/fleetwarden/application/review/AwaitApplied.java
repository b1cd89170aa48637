package dev.fleetwarden.application.review;

import dev.fleetwarden.application.fleet.FleetOverview;
import dev.fleetwarden.domain.delivery.object.PolicyId;
import dev.fleetwarden.domain.delivery.placement.Intent;
import dev.fleetwarden.domain.fleet.MemberName;
import dev.fleetwarden.domain.review.ApplyProgress;
import dev.fleetwarden.domain.review.HubEdit;
import dev.fleetwarden.domain.review.HubObject;
import dev.fleetwarden.domain.status.Readiness;
import dev.fleetwarden.domain.text.Words;
import java.time.Duration;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Follows applied objects on the hub until each has its last word, and tells of each member. */
public final class AwaitApplied {
  /** One policy's failure may be cured by another's write, and status follows within a second. */
  private static final Duration SECOND_THOUGHTS = Duration.ofSeconds(3);

  private final StatusWatch hub;
  private final InstantSource clock;
  private final Consumer<String> progress;
  private final Map<String, String> said = new HashMap<>();

  public AwaitApplied(StatusWatch hub, InstantSource clock, Consumer<String> progress) {
    this.hub = hub;
    this.clock = clock;
    this.progress = progress;
  }

  /** How the objects stand at the end, and whether that came before the time ran out. */
  public record Result(List<ObjectResult> objects, boolean finished) {}

  private record Observed(ObjectResult result, ApplyProgress progress) {}

  /** {@code policies} are those among the edits whose members' statuses are waited for too. */
  public Result run(List<HubEdit> edits, List<Intent> policies, Duration timeout) {
    var byId = policies.stream().collect(Collectors.toMap(Intent::id, intent -> intent));
    Supplier<List<Observed>> look =
        () -> edits.stream().map(edit -> look(edit.after(), byId.get(edit.after().id()))).toList();
    var waiter = new DeadlineWaiter(clock, timeout);
    hub.onChange(waiter::nudge);
    while (waiter.await(() -> isOver(look.get()))) {
      new DeadlineWaiter(clock, Collections.min(List.of(timeout, SECOND_THOUGHTS)))
          .await(() -> look.get().stream().allMatch(each -> each.result().isFine()));
      var last = look.get();
      if (isOver(last)) {
        return new Result(results(edits, last), true);
      }
    }
    return new Result(results(edits, look.get()), false);
  }

  private static boolean isOver(List<Observed> all) {
    return ApplyProgress.endsTheWait(all.stream().map(Observed::progress).toList());
  }

  private static List<ObjectResult> results(List<HubEdit> edits, List<Observed> all) {
    var heldBack =
        edits.stream()
            .filter(edit -> edit.after().holdsBack(edit.file()))
            .map(edit -> edit.file().id())
            .toList();
    return all.stream()
        .map(Observed::result)
        .map(each -> heldBack.contains(each.object()) ? each.heldBack() : each)
        .toList();
  }

  private Observed look(HubObject applied, @Nullable Intent policy) {
    var id = applied.id();
    return switch (hub.read(id)) {
      case StatusWatch.Reading.Unseen(var why) -> pending(id, why);
      case StatusWatch.Reading.Seen seen ->
          seen.status()
              .whyPending(applied.generation())
              .map(why -> pending(id, why))
              .orElseGet(() -> current(id, seen, policy));
    };
  }

  private Observed current(PolicyId id, StatusWatch.Reading.Seen seen, @Nullable Intent policy) {
    var readiness = seen.status().readiness().orElseThrow();
    say(id.toString(), readiness.message());
    for (var row : seen.failures()) {
      say(row.member() + ": " + id + row.object().map(name -> " " + name).orElse(""), row.reason());
    }
    var behind = policy != null && readiness.isReady() ? membersBehind(policy) : List.of();
    return behind.isEmpty()
        ? new Observed(
            new ObjectResult(id, readiness, seen.failures(), seen.warnings()),
            seen.status().progress())
        : pending(id, "Waiting for " + Words.few(behind));
  }

  private List<MemberName> membersBehind(Intent policy) {
    var id = policy.id();
    var name = new FleetOverview.PolicyName(id.kind(), id.name());
    var behind = new ArrayList<MemberName>();
    for (var row : hub.members(id.fleet())) {
      if (row.readiness().isReady()) {
        boolean selected = policy.options().selects(row.member());
        if (ApplyProgress.isBehind(selected, Optional.ofNullable(row.policies().get(name)))) {
          behind.add(row.name());
        } else if (selected) {
          say(row.name() + ": " + id, "Synced");
        }
      }
    }
    return behind;
  }

  private static Observed pending(PolicyId id, String message) {
    var readiness = new Readiness(Readiness.State.RECONCILING, "Pending", message);
    return new Observed(
        new ObjectResult(id, readiness, List.of(), List.of()), ApplyProgress.ADVANCING);
  }

  private void say(String subject, String news) {
    if (!news.equals(said.put(subject, news))) {
      progress.accept(subject + ": " + news);
    }
  }
}
