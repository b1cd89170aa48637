package dev.fleetwarden.api.controlplane.rosa;

/** Names that Cluster API and its AWS provider fix. */
public final class ClusterApi {
  public static final String GROUP = "cluster.x-k8s.io";
  public static final String CONTROL_PLANES = "controlplane." + GROUP;
  public static final String INFRASTRUCTURE = "infrastructure." + GROUP;
  public static final String VERSION = "v1beta2";
  public static final String PAUSED = GROUP + "/paused";
  public static final String WATCH_FILTER = GROUP + "/watch-filter";
  public static final String CLUSTER_NAME = GROUP + "/cluster-name";
  public static final String SECRET_TYPE = GROUP + "/secret";

  static final String CATEGORY = "cluster-api";

  // By these labels of a CRD, Cluster API finds the version that meets each of its contracts.
  static final String OLD_CONTRACT = GROUP + "/v1beta1=" + VERSION;
  static final String CONTRACT = GROUP + "/v1beta2=" + VERSION;

  private ClusterApi() {}
}
