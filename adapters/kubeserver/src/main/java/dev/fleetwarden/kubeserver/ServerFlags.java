package dev.fleetwarden.kubeserver;

import dev.fleetwarden.domain.fleet.KubernetesVersion;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.TreeMap;

/** The servers' command lines. Files are named relative to the cluster's directory. */
final class ServerFlags {
  static final String AUTHORITY = "ca";
  static final String SERVING = "serving";
  static final String TOKEN_SIGNER = "token-signer";
  static final String MANAGER_KUBECONFIG = "controller-manager.kubeconfig";
  static final String ETCD_DATA = "etcd-data";

  // etcd wants a socket's file name to look like a host and a port. A socket in a private directory
  // needs no port and keeps the machine's other users out.
  static final String ETCD_SOCKET = "localhost:2379";
  private static final String ETCD_URL = "unix://" + ETCD_SOCKET;
  private static final String ETCD_PEER_URL = "unix://localhost:2380";

  /** There are no nodes, so no pod runs. Deployments still make theirs, which quotas count. */
  private static final List<String> QUOTA_CONTROLLERS =
      List.of("deployment", "replicaset", "resourcequota");

  private static final List<String> CONTROLLERS =
      List.of(
          "clusterrole-aggregation",
          "csrapproving",
          "csrcleaner",
          "csrsigning",
          "garbagecollector",
          "namespace",
          "root-ca-cert-publisher",
          "serviceaccount",
          "serviceaccount-token",
          "validatingadmissionpolicy-status-controller");

  private ServerFlags() {}

  static List<String> etcd() {
    return List.of(
        "--data-dir=" + ETCD_DATA,
        "--listen-client-urls=" + ETCD_URL,
        "--advertise-client-urls=" + ETCD_URL,
        "--listen-peer-urls=" + ETCD_PEER_URL,
        "--initial-advertise-peer-urls=" + ETCD_PEER_URL,
        "--initial-cluster=default=" + ETCD_PEER_URL,
        "--election-timeout=500",
        "--backend-batch-interval=2s",
        "--enable-grpc-gateway=false",
        "--unsafe-no-fsync");
  }

  static List<String> apiServer(int port, LocalClusterSettings options) {
    var flags =
        new ArrayList<>(
            List.of(
                "--etcd-servers=" + ETCD_URL,
                "--bind-address=" + LocalCluster.HOST,
                "--advertise-address=" + LocalCluster.HOST,
                "--secure-port=" + port,
                "--endpoint-reconciler-type=none",
                "--tls-cert-file=" + SERVING + ".crt",
                "--tls-private-key-file=" + SERVING + ".key",
                "--client-ca-file=" + AUTHORITY + ".crt",
                "--service-account-issuer=https://kubernetes.default.svc",
                "--service-account-key-file=" + TOKEN_SIGNER + ".crt",
                "--service-account-signing-key-file=" + TOKEN_SIGNER + ".key",
                "--service-cluster-ip-range=10.96.0.0/16",
                "--authorization-mode=RBAC",
                "--allow-privileged",
                "--profiling=false",
                "--etcd-count-metric-poll-period=0",
                "--etcd-db-metric-poll-interval=0"));
    if (!options.controllerManager()) {
      // Nothing would make the default ServiceAccount that this plugin demands of every pod.
      flags.add("--disable-admission-plugins=ServiceAccount");
    }
    new TreeMap<>(options.featureGates())
        .forEach(
            (gate, on) -> {
              flags.add("--feature-gates=" + gate + "=" + on);
              if (on) {
                apiOf(gate, options.binaries())
                    .ifPresent(api -> flags.add("--runtime-config=" + api + "=true"));
              }
            });
    flags.addAll(options.apiServerFlags());
    return flags;
  }

  static List<String> controllerManager(LocalClusterSettings options) {
    var controllers = new ArrayList<>(CONTROLLERS);
    if (options.quotas()) {
      controllers.addAll(QUOTA_CONTROLLERS);
    }
    return List.of(
        "--kubeconfig=" + MANAGER_KUBECONFIG,
        "--secure-port=0",
        "--leader-elect=false",
        "--controllers=" + String.join(",", controllers),
        // As an administrator, a controller would lend every SCC to the pods that it makes.
        "--use-service-account-credentials=" + options.quotas(),
        "--cluster-signing-cert-file=" + AUTHORITY + ".crt",
        "--cluster-signing-key-file=" + AUTHORITY + ".key",
        "--root-ca-file=" + AUTHORITY + ".crt",
        "--service-account-private-key-file=" + TOKEN_SIGNER + ".key",
        "--kube-api-qps=200",
        "--kube-api-burst=400");
  }

  /** The API that a gate needs served. With the gate alone, the server dies as it starts. */
  private static Optional<String> apiOf(String gate, Binaries binaries) {
    return switch (gate) {
      case "MutatingAdmissionPolicy" ->
          prerelease("admissionregistration.k8s.io", binaries.version(), 34);
      case "ClusterTrustBundle" -> prerelease("certificates.k8s.io", binaries.version(), 33);
      case "CoordinatedLeaderElection" -> prerelease("coordination.k8s.io", binaries.version(), 33);
      default -> Optional.empty();
    };
  }

  private static Optional<String> prerelease(
      String group, KubernetesVersion version, int betaSince) {
    return Optional.of(group + (version.isAtLeast(1, betaSince) ? "/v1beta1" : "/v1alpha1"));
  }
}
