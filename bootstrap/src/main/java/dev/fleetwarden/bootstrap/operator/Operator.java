package dev.fleetwarden.bootstrap.operator;

import com.google.inject.Guice;
import com.google.inject.Injector;
import com.google.inject.Key;
import com.google.inject.ProvisionException;
import com.google.inject.TypeLiteral;
import dev.fleetwarden.application.runtime.Service;
import dev.fleetwarden.bootstrap.logging.Logging;
import dev.fleetwarden.cli.Terminal;
import dev.fleetwarden.cli.Version;
import dev.fleetwarden.cli.run.RunOptions;
import dev.fleetwarden.cli.run.RunningOperator;
import dev.fleetwarden.hub.runtime.HubKinds;
import dev.fleetwarden.hub.runtime.SystemNamespace;
import dev.fleetwarden.kubeclient.transport.KubeConnection;
import dev.fleetwarden.kubeclient.watch.WatchCaches;
import dev.fleetwarden.web.health.HealthServer;
import dev.fleetwarden.web.metrics.Metrics;
import io.fabric8.kubernetes.api.model.HasMetadata;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArrayList;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The operator's life: probes, CRDs, what every replica runs, the election, the controllers. */
public final class Operator implements RunningOperator {
  private static final Logger LOG = LoggerFactory.getLogger(Operator.class);
  private static final TypeLiteral<Set<Service>> SERVICES = new TypeLiteral<>() {};

  /** The command line ends the process 25 seconds after a signal. */
  private static final Duration DRAIN_LIMIT = Duration.ofSeconds(20);

  private final RunOptions options;
  private final Closer closer = new Closer();
  private final Injector injector;
  private final HealthServer health;
  private final List<Service> services = new CopyOnWriteArrayList<>();
  private volatile boolean started;

  private Operator(RunOptions options, Terminal terminal) {
    this.options = options;
    var modules = Wiring.capabilities(options);
    modules.addFirst(new HubModule(options, terminal, closer));
    injector = Guice.createInjector(modules);
    health = new HealthServer(options.httpAddress(), this::whyNotReady, get(Metrics.class)::scrape);
  }

  public static Operator start(RunOptions options, Terminal terminal) {
    Logging.configure(options.log);
    var operator = new Operator(options, terminal);
    try {
      operator.start();
      return operator;
    } catch (RuntimeException e) {
      operator.close();
      throw e;
    }
  }

  public int httpPort() {
    return health.port();
  }

  /** A part of the running operator. */
  public <T> T get(Class<T> type) {
    return get(Key.get(type));
  }

  /** A replica that waits for the lease is ready too, so that a rolling update can go on. */
  public boolean isReady() {
    return whyNotReady().isEmpty();
  }

  @Override
  public void await() throws InterruptedException {
    throw get(Leadership.class).awaitFault();
  }

  @Override
  public void drain() {
    resign();
    try {
      for (var service : services) {
        service.drain(DRAIN_LIMIT);
      }
    } catch (InterruptedException _) {
      Thread.currentThread().interrupt();
    }
  }

  @Override
  public void close() {
    resign();
    closer.close();
  }

  private void resign() {
    started = false;
    get(Leadership.class).resign();
  }

  private List<String> whyNotReady() {
    if (!started) {
      return List.of("the operator is starting or stopping");
    }
    var causes = new ArrayList<String>();
    get(Leadership.class).whyNotCandidate().ifPresent(causes::add);
    services.stream()
        .filter(service -> !service.isReady())
        .map(service -> service.getClass().getSimpleName() + " has not caught up")
        .distinct()
        .forEach(causes::add);
    if (!causes.isEmpty()) {
      // Only as an explanation: a kind that no service waits for need not be served.
      causes.addAll(0, get(WatchCaches.class).whyNotSynced());
    }
    return causes;
  }

  private void start() {
    var namespaces = options.namespaces();
    var leaseName = options.lease();
    var term = options.leaderTerm();
    var hub = get(KubeConnection.class).unfenced();
    closer.add(health).start();
    var kinds =
        get(new Key<Set<RequiredKind>>() {}).stream()
            .<Class<? extends HasMetadata>>map(RequiredKind::type)
            .toList();
    if (options.installCrds()) {
      new HubKinds(hub).install(kinds);
    }
    if (!options.installCrds()) {
      // First, as its remedy also brings the kinds that a release adds.
      new HubKinds(hub).requireCurrent(new HubKinds(hub).served(kinds));
    }
    new HubKinds(hub).require(kinds);
    run(Key.get(SERVICES));
    if (leaseName.isPresent()) {
      get(SystemNamespace.class).ensure(hub);
    }
    get(Leadership.class)
        .seek(hub.access(), leaseName, term, () -> run(Key.get(SERVICES, LeaderOnly.class)));
    started = true;
    LOG.info(
        "Fleetwarden {} runs {} for {} of {}; probes and metrics on port {}",
        Version.current(),
        options.controllers(),
        namespaces.isEmpty() ? "every fleet" : namespaces,
        hub.access().server(),
        health.port());
  }

  private void run(Key<Set<Service>> which) {
    var some = get(which);
    some.forEach(closer::add);
    services.addAll(some);
    some.forEach(Service::start);
  }

  private <T> T get(Key<T> key) {
    try {
      return injector.getInstance(key);
    } catch (ProvisionException e) {
      // Guice wraps a user's mistake in a page of text.
      throw e.getCause() instanceof RuntimeException cause ? cause : e;
    }
  }
}
