package dev.fleetwarden.web.request;

import dev.fleetwarden.application.request.AccessPolicyDirectory;
import dev.fleetwarden.application.request.RequestDirectory;
import dev.fleetwarden.application.request.StoredRequest;
import dev.fleetwarden.application.runtime.Unavailable;
import dev.fleetwarden.domain.fleet.FleetName;
import dev.fleetwarden.domain.request.AccessPolicy;
import dev.fleetwarden.domain.request.AccessRequest;
import dev.fleetwarden.domain.request.RequestState;
import dev.fleetwarden.web.metrics.GaugeSample;
import dev.fleetwarden.web.metrics.Metric;
import java.time.InstantSource;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Counts the open requests, and says which AccessPolicies can be used. */
public record RequestGauges(
    RequestDirectory requests, AccessPolicyDirectory policies, InstantSource clock)
    implements GaugeSample.Source {

  @Override
  public Stream<GaugeSample> read() {
    return Stream.concat(policyGauges(), requestGauges());
  }

  private Stream<GaugeSample> policyGauges() {
    var valid =
        policies.all().stream()
            .filter(policy -> !policy.suspended())
            .flatMap(policy -> ofPolicy(policy.fleet(), policy.name(), true));
    var invalid = policies.invalid().stream().flatMap(id -> ofPolicy(id.fleet(), id.name(), false));
    return Stream.concat(valid, invalid);
  }

  private static Stream<GaugeSample> ofPolicy(FleetName fleet, String name, boolean valid) {
    return Stream.of(
        Metric.POLICY_READY.reads(valid ? 1 : 0, fleet, AccessPolicy.KIND, name),
        Metric.POLICY_STALLED.reads(valid ? 0 : 1, fleet, AccessPolicy.KIND, name));
  }

  private Stream<GaugeSample> requestGauges() {
    var now = clock.instant();
    List<AccessRequest> open;
    try {
      open =
          requests.open().stream()
              .map(StoredRequest::request)
              .filter(it -> it.isOpenAt(now))
              .toList();
    } catch (Unavailable _) {
      return Stream.empty();
    }
    var counts =
        open.stream()
            .collect(
                Collectors.groupingBy(
                    it -> Map.entry(it.id().fleet(), it.state()), Collectors.counting()));
    return Stream.concat(
            policies.all().stream().map(AccessPolicy::fleet),
            open.stream().map(it -> it.id().fleet()))
        .distinct()
        .flatMap(
            fleet ->
                Stream.of(RequestState.PENDING, RequestState.ACTIVE)
                    .map(
                        state ->
                            Metric.ACCESS_REQUESTS.reads(
                                counts.getOrDefault(Map.entry(fleet, state), 0L).doubleValue(),
                                fleet,
                                state.name().toLowerCase(Locale.ROOT))));
  }
}
