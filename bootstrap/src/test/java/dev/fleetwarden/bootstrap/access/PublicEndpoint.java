package dev.fleetwarden.bootstrap.access;

import dev.fleetwarden.application.access.signin.RemoteHub;
import dev.fleetwarden.application.cluster.ClientCredential;
import dev.fleetwarden.application.cluster.ClusterAccess;
import dev.fleetwarden.application.cluster.Endpoint;
import dev.fleetwarden.application.request.RemoteRequests;
import dev.fleetwarden.bootstrap.TestFleet;
import dev.fleetwarden.bootstrap.sandbox.LoopbackSite;
import dev.fleetwarden.domain.access.gateway.GatewayPath;
import dev.fleetwarden.domain.access.signin.BearerToken;
import dev.fleetwarden.domain.fleet.MemberId;
import dev.fleetwarden.kubeclient.config.ClientCredentials;
import dev.fleetwarden.kubeclient.transport.KubeConnection;
import dev.fleetwarden.testkit.TestCluster;
import dev.fleetwarden.web.client.HttpRemoteHub;
import dev.fleetwarden.web.http.CaBundles;
import dev.fleetwarden.web.request.HttpRemoteRequests;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Optional;
import okhttp3.HttpUrl;

/** A real operator's public address, as a client meets it. */
public record PublicEndpoint(LoopbackSite site) {
  private static final String COOKIE = "__Host-fleetwarden-session=";

  /** Enrols the cluster with {@code gateway: true}, and waits until it is connected. */
  public static void open(TestFleet fleet, String member, TestCluster cluster) {
    fleet.enrol(member, cluster);
    fleet.patch("MemberCluster", member, "spec: {gateway: true}");
    fleet.awaitReason("MemberCluster", member, "Connected");
  }

  /** The same site as another replica serves it. */
  PublicEndpoint at(int port) {
    return new PublicEndpoint(new LoopbackSite(site.folder(), port, site.password()));
  }

  public BearerToken token(String user) {
    try (var hub = new HttpRemoteHub(site.url(), endpoint(""))) {
      return hub.signIn(user, site.password());
    }
  }

  public Optional<String> owner(BearerToken token) {
    try (var hub = new HttpRemoteHub(site.url(), endpoint(""))) {
      return hub.usableMembers(token).map(RemoteHub.UsableMembers::user);
    }
  }

  public RemoteRequests requests(BearerToken token) {
    return new HttpRemoteRequests(site.url(), endpoint(""), token);
  }

  public KubeConnection connect(BearerToken token, MemberId member) {
    return KubeConnection.open(
        new ClusterAccess(
            endpoint(GatewayPath.rootOf(member)), ClientCredentials.bearer(token.value())));
  }

  /** The first line of the answer to one of the console's calls. */
  String console(BearerToken token, String call) throws IOException {
    var request =
        new okhttp3.Request.Builder()
            .url(site.url().at("/console/api/" + call))
            .header("Cookie", COOKIE + token.value());
    try (var connection =
            KubeConnection.open(new ClusterAccess(endpoint(""), ClientCredential.NONE));
        var response = connection.http().newCall(request.build()).execute()) {
      return response.body().source().readUtf8Line();
    }
  }

  /** The status of a call with no body, as both the gateway and the console would know the user. */
  public int status(BearerToken token, String method, String url) {
    var body = method.equals("POST") ? new okhttp3.FormBody.Builder().build() : null;
    var request =
        new okhttp3.Request.Builder()
            .url(url)
            .method(method, body)
            .header("Cookie", COOKIE + token.value());
    try (var connection =
            KubeConnection.open(
                new ClusterAccess(
                    endpoint(HttpUrl.get(url).resolve("/")),
                    ClientCredentials.bearer(token.value())));
        var response = connection.http().newCall(request.build()).execute()) {
      return response.code();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private Endpoint endpoint(String path) {
    return endpoint(HttpUrl.get(site.url().at(path)));
  }

  private Endpoint endpoint(HttpUrl url) {
    var authority = Optional.of(CaBundles.pem(site.authority(), "the test's"));
    return new Endpoint(url.toString(), authority);
  }
}
