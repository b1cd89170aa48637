package dev.fleetwarden.application.dns;

import dev.fleetwarden.application.delivery.FleetRegistry;
import dev.fleetwarden.application.runtime.Next;
import dev.fleetwarden.application.runtime.Service;
import dev.fleetwarden.application.runtime.WorkQueue;
import dev.fleetwarden.domain.fleet.MemberId;
import java.util.function.BooleanSupplier;

/** Keeps a {@link NameService} to the members that are enrolled. */
public final class MemberNames implements Service {
  private final FleetRegistry registry;
  private final NameService names;
  private final WorkQueue<MemberId> queue = new WorkQueue<>("dns", this::follow);
  private volatile boolean started;

  /** Until {@code counted} says that the registry holds every member, no name is denied. */
  public MemberNames(FleetRegistry registry, ServiceWatcher watcher, BooleanSupplier counted) {
    this.registry = registry;
    this.names =
        new NameService(watcher, () -> started && counted.getAsBoolean() && queue.depth() == 0);
  }

  public NameService names() {
    return names;
  }

  @Override
  public void start() {
    registry.subscribe(
        new FleetRegistry.Listener() {
          @Override
          public void standingChanged(MemberId member) {
            queue.add(member);
          }
        });
    started = true;
  }

  @Override
  public void close() {
    queue.close();
    names.close();
  }

  private Next follow(MemberId id) {
    registry
        .find(id)
        .ifPresentOrElse(standing -> names.update(standing.member()), () -> names.forget(id));
    return Next.REST;
  }
}
