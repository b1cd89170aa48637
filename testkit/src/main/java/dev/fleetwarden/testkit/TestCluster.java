package dev.fleetwarden.testkit;

import static java.util.Objects.requireNonNullElse;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.dataformat.yaml.YAMLMapper;
import dev.fleetwarden.application.controlplane.ClusterAuthority;
import dev.fleetwarden.kubeserver.Binaries;
import dev.fleetwarden.kubeserver.LocalCluster;
import dev.fleetwarden.kubeserver.LocalClusterSettings;
import dev.fleetwarden.kubeserver.PrivateFiles;
import dev.fleetwarden.pki.controlplane.SelfSignedAuthority;
import io.fabric8.kubernetes.api.model.GenericKubernetesResource;
import io.fabric8.kubernetes.api.model.NamespaceBuilder;
import io.fabric8.kubernetes.api.model.apiextensions.v1.CustomResourceDefinition;
import io.fabric8.kubernetes.api.model.authorization.v1.SubjectAccessReviewBuilder;
import io.fabric8.kubernetes.client.Config;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientBuilder;
import io.fabric8.kubernetes.client.dsl.FieldValidateable;
import io.fabric8.kubernetes.client.utils.KubernetesSerialization;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URI;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A real API server with RBAC and an audit log. {@link TestClusters} hands them out. */
public final class TestCluster implements AutoCloseable {
  /**
   * The user behind {@link #client()} and {@link #kubectl}, unlike that of {@link #kubeconfig()}.
   */
  public static final String TESTER = "tester";

  /** The user of {@link #kubeconfig()}. */
  public static final String ADMIN = "admin";

  private static final KubernetesSerialization SERIALIZATION = new KubernetesSerialization();
  private static final YAMLMapper YAML = new YAMLMapper();
  private static final Set<TestCluster> OPEN = ConcurrentHashMap.newKeySet();
  private static final AtomicInteger NAMES = new AtomicInteger();

  static {
    Runtime.getRuntime().addShutdownHook(new Thread(() -> OPEN.forEach(TestCluster::close)));
  }

  private final LocalCluster cluster;
  private final AuditLog audit;
  private final Path kubeconfigFile;
  private final Path testerFile;
  private final KubernetesClient client;
  private volatile LocalClusterSettings options;

  private TestCluster(LocalCluster cluster, AuditLog audit, LocalClusterSettings options) {
    this.cluster = cluster;
    this.audit = audit;
    this.options = options;
    var now = Instant.now();
    var tester =
        cluster.kubeconfig(
            cluster
                .authority()
                .client(
                    TESTER,
                    List.of("system:masters"),
                    now.minusSeconds(60),
                    now.plus(Duration.ofDays(1))));
    kubeconfigFile =
        PrivateFiles.write(
            cluster.directory().resolve("admin.kubeconfig"), cluster.adminKubeconfig());
    testerFile = PrivateFiles.write(cluster.directory().resolve("tester.kubeconfig"), tester);
    client = clientFor(tester);
  }

  static TestCluster start(String name, LocalClusterSettings options) {
    var parent = Path.of(System.getProperty("java.io.tmpdir"));
    var cluster = new LocalCluster(name, parent, SelfSignedAuthority::new);
    try {
      var audit = new AuditLog(cluster.directory());
      cluster.start(options.withApiServerFlags(audit.flags()));
      var started = new TestCluster(cluster, audit, options);
      OPEN.add(started);
      return started;
    } catch (RuntimeException e) {
      cluster.close();
      throw e;
    }
  }

  /** A plain fabric8 client for a kubeconfig that a test made. The caller closes it. */
  public static KubernetesClient clientFor(String kubeconfig) {
    var config = Config.fromKubeconfig(kubeconfig);
    config.setRequestRetryBackoffLimit(2);
    config.setRequestTimeout(30_000);
    return new KubernetesClientBuilder()
        .withConfig(config)
        .withKubernetesSerialization(SERIALIZATION)
        .build();
  }

  /** A name that no other caller in this JVM gets. */
  public static String uniqueName(String prefix) {
    return prefix + "-" + NAMES.incrementAndGet();
  }

  /** Also the name of the context, the cluster and the user entry in its kubeconfigs. */
  public String name() {
    return cluster.name();
  }

  public URI server() {
    return cluster.server();
  }

  public ClusterAuthority authority() {
    return cluster.authority();
  }

  public String caPem() {
    return authority().root().certificatePem();
  }

  /** For {@link #ADMIN}, in {@code system:masters}. */
  public String kubeconfig() {
    return cluster.adminKubeconfig();
  }

  public Path kubeconfigFile() {
    return kubeconfigFile;
  }

  public String kubeconfig(String user, String... groups) {
    return kubeconfig(user, List.of(groups), Duration.ofDays(1));
  }

  /** With a certificate that is valid from now for {@code lifetime}. */
  public String kubeconfig(String user, List<String> groups, Duration lifetime) {
    var now = Instant.now();
    return kubeconfig(user, groups, now, now.plus(lifetime));
  }

  public String kubeconfig(String user, List<String> groups, Instant notBefore, Instant notAfter) {
    return cluster.kubeconfig(authority().client(user, groups, notBefore, notAfter));
  }

  /** Acts as {@link #TESTER}, in {@code system:masters}. Do not close it. */
  public KubernetesClient client() {
    return client;
  }

  /** Runs the real kubectl as {@link #TESTER}. */
  public Command.Result kubectl(String... arguments) {
    return kubectlWithInput("", arguments);
  }

  public Command.Result kubectlWithInput(String input, String... arguments) {
    var command = new ArrayList<String>();
    command.add(Binaries.fromEnvironment().find("kubectl").toString());
    command.add("--kubeconfig=" + testerFile);
    command.add("--cache-dir=" + cluster.directory().resolve("kubectl-cache"));
    command.addAll(List.of(arguments));
    return Command.run(command, input);
  }

  /**
   * Applies YAML documents as {@code kubectl apply --server-side --force-conflicts} does, without
   * the cost of its start and of the schemas that it fetches.
   */
  public void apply(String yaml) {
    try (var documents =
        YAML.readerFor(GenericKubernetesResource.class)
            .<GenericKubernetesResource>readValues(yaml)) {
      for (var document : documents.readAll()) {
        if (document != null) {
          client()
              .resource(document)
              .inNamespace(requireNonNullElse(document.getMetadata().getNamespace(), "default"))
              .fieldValidation(FieldValidateable.Validation.STRICT)
              .fieldManager("kubectl")
              .forceConflicts()
              .serverSideApply();
        }
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Waits until each CRD is served. {@code kubectl wait} fails on one with no condition yet. */
  public void awaitCrds() {
    await()
        .atMost(Duration.ofMinutes(1))
        .pollDelay(Duration.ZERO)
        .until(
            () ->
                client().apiextensions().v1().customResourceDefinitions().list().getItems().stream()
                    .allMatch(TestCluster::isEstablished));
  }

  private static boolean isEstablished(CustomResourceDefinition crd) {
    return Stream.ofNullable(crd.getStatus())
        .flatMap(status -> Stream.ofNullable(status.getConditions()))
        .flatMap(List::stream)
        .anyMatch(each -> "Established".equals(each.getType()) && "True".equals(each.getStatus()));
  }

  /**
   * Asks the server's authoriser.
   *
   * @param resource as {@code pods}, {@code pods/log} or {@code deployments.apps}
   * @param namespace empty for the whole cluster
   */
  public boolean allowed(
      String user, List<String> groups, String verb, String resource, @Nullable String namespace) {
    var path = resource.split("/", 2);
    var kind = path[0].split("\\.", 2);
    var review =
        new SubjectAccessReviewBuilder()
            .withNewSpec()
            .withUser(user)
            .withGroups(groups)
            .withNewResourceAttributes()
            .withVerb(verb)
            .withResource(kind[0])
            .withGroup(kind.length > 1 ? kind[1] : "")
            .withSubresource(path.length > 1 ? path[1] : "")
            .withNamespace(namespace)
            .endResourceAttributes()
            .endSpec()
            .build();
    return client
        .authorization()
        .v1()
        .subjectAccessReview()
        .create(review)
        .getStatus()
        .getAllowed();
  }

  /** Creates a namespace with a unique name, ready for pods, and returns the name. */
  public String newNamespace(String prefix) {
    var name = uniqueName(prefix);
    client
        .resource(new NamespaceBuilder().withNewMetadata().withName(name).endMetadata().build())
        .create();
    if (options.controllerManager()) {
      await()
          .pollDelay(Duration.ZERO)
          .pollInterval(Duration.ofMillis(10))
          .atMost(Duration.ofSeconds(60))
          .until(
              () -> client.serviceAccounts().inNamespace(name).withName("default").get() != null);
    }
    return name;
  }

  public AuditLog audit() {
    return audit;
  }

  /** Kills the API server. Its data and its port are kept. */
  public void stop() {
    cluster.stop();
  }

  public void restart() {
    restart(UnaryOperator.identity());
  }

  /** Restarts with other gates or binaries: {@code restart(o -> o.withFeatureGates(gates))}. */
  public void restart(UnaryOperator<LocalClusterSettings> change) {
    var changed = change.apply(options);
    cluster.start(changed.withApiServerFlags(audit.flags()));
    options = changed;
  }

  @Override
  public void close() {
    if (OPEN.remove(this)) {
      cluster.close();
      client.close();
    }
  }

  @Override
  public String toString() {
    return name();
  }
}
