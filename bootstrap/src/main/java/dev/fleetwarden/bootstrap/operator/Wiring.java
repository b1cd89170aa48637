package dev.fleetwarden.bootstrap.operator;

import com.google.inject.Module;
import dev.fleetwarden.cli.run.ControllerName;
import dev.fleetwarden.cli.run.RunOptions;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.function.Supplier;

/** The Guice modules for a set of options: one for each capability that is turned on. */
final class Wiring {
  private Wiring() {}

  static List<Module> capabilities(RunOptions options) {
    var modules = new ArrayList<Module>();
    BiConsumer<ControllerName, Supplier<Module>> when =
        (controller, module) -> {
          if (options.runs(controller)) {
            modules.add(module.get());
          }
        };
    modules.add(new FleetModule());
    modules.add(new MetricsModule());
    options.dns.address().ifPresent(_ -> modules.add(new DnsModule()));
    when.accept(ControllerName.PROJECTS, ProjectsModule::new);
    when.accept(ControllerName.PROJECTS, QuotasModule::new);
    when.accept(ControllerName.MEMBERS, MembersModule::new);
    when.accept(ControllerName.RBAC, RbacModule::new);
    if (options.runs(ControllerName.RBAC)
        || options.runs(ControllerName.K0RDENT)
        || options.signIn.publicUrl().isPresent()) {
      modules.add(new LockModule(options.runs(ControllerName.RBAC)));
    }
    when.accept(ControllerName.ADMISSION, AdmissionModule::new);
    when.accept(ControllerName.CERTIFICATES, CertificatesModule::new);
    when.accept(ControllerName.AGENT_CSR_APPROVER, AgentApproverModule::new);
    when.accept(ControllerName.K0RDENT, K0rdentModule::new);
    when.accept(ControllerName.CAPI_DISCOVERY, CapiDiscoveryModule::new);
    options.signIn.publicUrl().ifPresent(hub -> modules.add(new SignInModule(hub, options.signIn)));
    options.signIn.publicUrl().ifPresent(_ -> modules.add(new RequestsModule()));
    modules.add(new PlatformsModule(options.platforms()));
    return modules;
  }
}
