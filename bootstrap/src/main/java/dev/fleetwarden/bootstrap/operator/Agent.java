package dev.fleetwarden.bootstrap.operator;

import dev.fleetwarden.application.certificate.AgentSettings;
import dev.fleetwarden.application.cluster.ClusterAccess;
import dev.fleetwarden.bootstrap.logging.Logging;
import dev.fleetwarden.cli.Terminal;
import dev.fleetwarden.cli.Version;
import dev.fleetwarden.cli.certificate.AgentOptions;
import dev.fleetwarden.cli.run.RunningOperator;
import dev.fleetwarden.hub.certificate.KarmadaAgent;
import dev.fleetwarden.hub.certificate.LeaseContext;
import dev.fleetwarden.kubeclient.control.Events;
import dev.fleetwarden.kubeclient.control.LeaderTerm;
import dev.fleetwarden.kubeclient.resource.ObjectName;
import dev.fleetwarden.kubeclient.transport.KubeConnection;
import dev.fleetwarden.pki.certificate.BouncyCastlePki;
import dev.fleetwarden.web.health.HealthServer;
import dev.fleetwarden.web.metrics.Metrics;
import dev.fleetwarden.web.metrics.RotationMetrics;
import java.time.InstantSource;
import java.util.List;
import java.util.Optional;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The life of {@code fleetwarden agent}: probes, the election, one lease. */
public final class Agent implements RunningOperator {
  private static final Logger LOG = LoggerFactory.getLogger(Agent.class);

  private final Closer closer = new Closer();
  private final Leadership leadership = new Leadership();
  private final Metrics metrics = new Metrics();
  private final HealthServer health;
  private volatile boolean started;

  private Agent(AgentOptions options) {
    health =
        new HealthServer(
            options.httpAddress(),
            () ->
                started
                    ? leadership.whyNotCandidate().stream().toList()
                    : List.of("the agent is starting or stopping"),
            metrics::scrape);
  }

  public static Agent start(AgentOptions options, Terminal terminal) {
    var settings = options.settings();
    Logging.configure(options.log);
    var agent = new Agent(options);
    try {
      agent.start(settings, options.cluster.access(terminal), options.lease());
      return agent;
    } catch (RuntimeException e) {
      agent.close();
      throw e;
    }
  }

  public int httpPort() {
    return health.port();
  }

  @Override
  public void await() throws InterruptedException {
    throw leadership.awaitFault();
  }

  @Override
  public void close() {
    leadership.resign();
    closer.close();
  }

  private void start(AgentSettings settings, ClusterAccess access, Optional<ObjectName> lease) {
    closer.add(health).start();
    var cluster = closer.add(KubeConnection.open(access, leadership::mayWrite));
    var context =
        new LeaseContext(
            new BouncyCastlePki(),
            closer.add(new Events(cluster, AgentSettings.COMPONENT)),
            InstantSource.system(),
            leadership::mayWrite,
            RotationMetrics.attach(metrics, AgentSettings.COMPONENT));
    var rotation = closer.add(new KarmadaAgent(cluster, settings, context));
    LOG.info(
        "Fleetwarden {} keeps {} of {}; probes and metrics on port {}",
        Version.current(),
        settings.lease().secret(),
        access.server(),
        health.port());
    leadership.seek(access, lease, LeaderTerm.DEFAULT, rotation::start);
    started = true;
  }
}
