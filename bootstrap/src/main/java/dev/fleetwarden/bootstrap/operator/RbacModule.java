package dev.fleetwarden.bootstrap.operator;

import com.google.inject.AbstractModule;
import com.google.inject.multibindings.ProvidesIntoSet;
import dev.fleetwarden.api.delivery.PolicyType;
import dev.fleetwarden.api.rbac.Catalogs;
import dev.fleetwarden.api.rbac.RBACCatalog;
import dev.fleetwarden.application.runtime.Service;
import dev.fleetwarden.cli.run.RunOptions;
import dev.fleetwarden.domain.rbac.RbacCatalog;
import dev.fleetwarden.domain.request.RequestKind;
import dev.fleetwarden.hub.delivery.PolicyController;
import dev.fleetwarden.hub.delivery.PolicySource;
import dev.fleetwarden.hub.fleet.FleetContext;
import java.util.Set;

/** The controller {@code rbac}. */
final class RbacModule extends AbstractModule {
  @ProvidesIntoSet
  RequiredKind kind() {
    return new RequiredKind(RBACCatalog.class);
  }

  @ProvidesIntoSet
  @LeaderOnly
  Service controller(FleetContext fleet, RunOptions options) {
    if (options.signIn.publicUrl().isEmpty()) {
      // Sign-in may have been turned off while requests were active. Their bindings still expire.
      fleet.engine().setExistingPolicies(new RequestKind(true), Set.of());
    }
    var type = new PolicyType<>(RBACCatalog.class, RbacCatalog.KIND, Catalogs::toIntent);
    return new PolicyController<>(fleet, new PolicySource<>(type));
  }
}
