package dev.fleetwarden.hub.delivery;

import dev.fleetwarden.api.delivery.PolicySpec;
import dev.fleetwarden.api.delivery.PolicyStatus;
import dev.fleetwarden.application.delivery.DeliveryEngine;
import dev.fleetwarden.application.runtime.Service;
import dev.fleetwarden.hub.fleet.Registrar;
import dev.fleetwarden.kubeclient.Events;
import dev.fleetwarden.kubeclient.Mirrors;
import io.fabric8.kubernetes.client.CustomResource;
import java.time.InstantSource;

/** All that the reconciler of any kind of policy works with. */
public record PolicyHub(
    Mirrors mirrors,
    Registrar registrar,
    DeliveryEngine engine,
    Events events,
    InstantSource clock) {
  public <R extends CustomResource<? extends PolicySpec, PolicyStatus>> Service reconciler(
      PolicySource<R> source) {
    return new PolicyReconciler<>(this, source);
  }
}
