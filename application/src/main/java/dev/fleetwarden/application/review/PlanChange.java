package dev.fleetwarden.application.review;

import static java.util.Objects.requireNonNull;

import dev.fleetwarden.application.delivery.DeliveryListener;
import dev.fleetwarden.application.delivery.MemberConnector;
import dev.fleetwarden.application.delivery.WriteRecord;
import dev.fleetwarden.domain.delivery.PolicyId;
import dev.fleetwarden.domain.delivery.Step;
import dev.fleetwarden.domain.fleet.MemberId;
import dev.fleetwarden.domain.review.Forecast;
import dev.fleetwarden.domain.review.MemberForecast;
import java.time.Duration;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;

/** Foretells a change by carrying it out, with the real engine, on members that store nothing. */
public final class PlanChange {
  private final MemberConnector connector;
  private final InstantSource clock;

  public PlanChange(MemberConnector connector, InstantSource clock) {
    this.connector = connector;
    this.clock = clock;
  }

  /** {@code writers} are the policies that would write, or try to. */
  public record Result(Forecast forecast, Set<PolicyId> writers, DeliverOnce.Result run) {}

  /** With {@code askServers}, each write is sent as a dry run; without, members are only read. */
  public Result run(Change change, boolean askServers, Duration timeout) {
    var links = new ConcurrentHashMap<MemberId, RehearsingLink>();
    var steps = new ConcurrentHashMap<MemberId, Queue<Step>>();
    var writers = ConcurrentHashMap.<PolicyId>newKeySet();
    MemberConnector rehearsing =
        (member, access, listener) -> {
          var link = new RehearsingLink(connector.connect(member, access, listener), askServers);
          links.put(member, link);
          return link;
        };
    var recorder =
        new DeliveryListener() {
          @Override
          public void wrote(WriteRecord write) {
            writers.add(write.assignment().policy());
            if (write.failure().isEmpty()) {
              steps
                  .computeIfAbsent(write.member(), _ -> new ConcurrentLinkedQueue<>())
                  .add(write.step());
            }
          }
        };
    var run =
        new DeliverOnce(rehearsing, clock).run(change.withoutSoaks(_ -> true), timeout, recorder);
    var members = new ArrayList<MemberForecast>();
    steps.forEach(
        (member, taken) ->
            members.add(
                MemberForecast.of(
                    member, requireNonNull(links.get(member)).before(), List.copyOf(taken))));
    return new Result(new Forecast(members), Set.copyOf(writers), run);
  }
}
