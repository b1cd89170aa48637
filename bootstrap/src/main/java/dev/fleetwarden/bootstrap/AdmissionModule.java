package dev.fleetwarden.bootstrap;

/** The controller {@code admission}. */
final class AdmissionModule extends AbstractModule {
  @ProvidesIntoSet
  RequiredKind kind() {
    return new RequiredKind(AdmissionPolicySetResource.class);
  }

  @ProvidesIntoSet
  @Leading
  Service reconciler(PolicyHub hub) {
    var source = new PolicySetSource(hub.mirrors().connection());
    hub.engine().subscribe(source);
    return hub.reconciler(source);
  }
}
