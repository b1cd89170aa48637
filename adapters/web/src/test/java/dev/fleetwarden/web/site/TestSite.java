package dev.fleetwarden.web.site;

import static org.assertj.core.api.Assertions.assertThatCode;
import static org.awaitility.Awaitility.await;

import dev.fleetwarden.application.access.FakeResources;
import dev.fleetwarden.application.access.GatewayAudit;
import dev.fleetwarden.application.access.GatewayAuthorizer;
import dev.fleetwarden.application.access.GroupDirectory;
import dev.fleetwarden.application.access.MyAccess;
import dev.fleetwarden.application.access.OcClusterNames;
import dev.fleetwarden.application.access.OpenStreams;
import dev.fleetwarden.application.access.RightsCache;
import dev.fleetwarden.application.access.VisibleFleets;
import dev.fleetwarden.application.access.WhoCan;
import dev.fleetwarden.application.access.signin.Authenticator;
import dev.fleetwarden.application.access.signin.CodeStore;
import dev.fleetwarden.application.access.signin.ExternalProvider;
import dev.fleetwarden.application.access.signin.FakeCodes;
import dev.fleetwarden.application.access.signin.FakeSessions;
import dev.fleetwarden.application.access.signin.FakeSharedTokens;
import dev.fleetwarden.application.access.signin.Providers;
import dev.fleetwarden.application.access.signin.RemoteHub;
import dev.fleetwarden.application.access.signin.SessionStore;
import dev.fleetwarden.application.access.signin.SharedTokens;
import dev.fleetwarden.application.access.signin.SignIn;
import dev.fleetwarden.application.access.signin.SignOut;
import dev.fleetwarden.application.cluster.ClusterAccess;
import dev.fleetwarden.application.cluster.Endpoint;
import dev.fleetwarden.application.delivery.registry.FleetRegistry;
import dev.fleetwarden.application.fleet.FakeFleetView;
import dev.fleetwarden.application.lock.FakeLocks;
import dev.fleetwarden.application.project.FakeProjects;
import dev.fleetwarden.application.quota.AppliedQuotas;
import dev.fleetwarden.application.runtime.Service;
import dev.fleetwarden.domain.access.GroupIndex;
import dev.fleetwarden.domain.access.UserGroup;
import dev.fleetwarden.domain.access.gateway.MemberAddresses;
import dev.fleetwarden.domain.access.gateway.MemberDomain;
import dev.fleetwarden.domain.access.gateway.PublicUrl;
import dev.fleetwarden.domain.access.signin.BearerToken;
import dev.fleetwarden.domain.fleet.ConnectionState;
import dev.fleetwarden.domain.fleet.FleetName;
import dev.fleetwarden.domain.fleet.Member;
import dev.fleetwarden.domain.fleet.MemberId;
import dev.fleetwarden.domain.label.Labels;
import dev.fleetwarden.kubeclient.config.ClientCredentials;
import dev.fleetwarden.kubeclient.config.GatewayContexts;
import dev.fleetwarden.kubeclient.transport.KubeConnection;
import dev.fleetwarden.kubeclient.watch.MemberConnections;
import dev.fleetwarden.pki.controlplane.SelfSignedAuthority;
import dev.fleetwarden.testkit.TestTls;
import dev.fleetwarden.web.client.HttpRemoteHub;
import dev.fleetwarden.web.gateway.MemberRelay;
import dev.fleetwarden.web.http.BufferedResponse;
import dev.fleetwarden.web.http.Refusal;
import dev.fleetwarden.web.http.Section;
import dev.fleetwarden.web.http.WebRequest;
import dev.fleetwarden.web.http.WebResponse;
import dev.fleetwarden.web.provider.HtpasswdFile;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.cert.X509Certificate;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import javax.net.ssl.SSLContext;
import org.apache.commons.codec.digest.DigestUtils;

/** The whole public site on loopback, with the hub's part played from memory. */
public final class TestSite implements AutoCloseable {
  public static final String PASSWORD = "correct horse";
  public static final String MARKUP = "<img src=x onerror=document.title='ran'><b>bold</b>";
  public static final String MEMBER_TOKEN = "the-members-own";

  /** Served, but offered only for the hosts that {@link #renewCertificate} was given. */
  public static final String MEMBER_DOMAIN = "members.test";

  public final SelfSignedAuthority authority = new SelfSignedAuthority("test");
  public final SessionStore sessions = new FakeSessions();
  public final SharedTokens sharedTokens = new SharedTokens(new FakeSharedTokens(), sessions);
  public final CodeStore codes = new FakeCodes();
  public final SignOut signOut = new SignOut(sessions, codes);
  public final FakeFleetView view = new FakeFleetView();
  public final OpenStreams streams = new OpenStreams();
  public final List<UserGroup> groups = new CopyOnWriteArrayList<>();

  public final Queue<GatewayAudit.Event> audit = new ConcurrentLinkedQueue<>();

  /** The users that the hub lets see every fleet. */
  public final Set<String> viewers = ConcurrentHashMap.newKeySet();

  /** Asked before the site's own. */
  public final List<Section> overrides = new CopyOnWriteArrayList<>();

  public final FakeLocks locks = new FakeLocks();
  public final FakeProjects projects = new FakeProjects();
  public final PublicUrl hub;
  public final MemberAddresses addresses;
  public final Path folder;
  public final Authenticator authenticator;

  private final AtomicReference<Instant> now = new AtomicReference<>(Instant.now());
  private final List<AutoCloseable> open = new ArrayList<>();
  private final List<Section> sections = new CopyOnWriteArrayList<>();
  private final MemberConnections connections = new MemberConnections();
  private final Map<MemberId, KubeConnection> links = new ConcurrentHashMap<>();
  public final FleetRegistry registry = new FleetRegistry(FixedMember::new);

  /** With the users ann, bob and zoë. */
  public TestSite(Path folder) {
    this(folder, _ -> Optional.empty());
  }

  public TestSite(Path folder, Function<PublicUrl, Optional<ExternalProvider>> external) {
    this.folder = folder;
    write("ca.crt", authority.root().certificatePem());
    renewCertificate();
    setUsers("ann", "bob", "zoë");
    var certificate =
        start(new ServingCertificate(folder.resolve("tls.crt"), folder.resolve("tls.key")));
    var address = new InetSocketAddress(InetAddress.getLoopbackAddress(), 0);
    var server = start(new PublicServer(address, certificate, List.of(new Late()), () -> true));
    hub = new PublicUrl("https://127.0.0.1:" + server.port());
    addresses =
        new MemberAddresses(hub, Optional.of(new MemberDomain(MEMBER_DOMAIN)), certificate::covers);

    var passwords = start(new HtpasswdFile(folder.resolve("htpasswd")));
    var providers = new Providers(Optional.of(passwords), external.apply(hub));
    authenticator = new Authenticator(sessions, sharedTokens, providers, clock());
    GroupDirectory directory = () -> new GroupIndex(groups);
    var rights = start(new RightsCache(registry));
    var relay = new MemberRelay(connections, registry, start(streams));
    open.add(registry);
    var selfService = projects.selfService(registry, directory, locks, clock());
    sections.addAll(
        new Site(
                addresses,
                new SignIn(providers, codes, sessions, sharedTokens, Duration.ofHours(24), clock()),
                signOut,
                authenticator,
                new GatewayAuthorizer(authenticator, registry, directory, locks),
                rights,
                relay,
                audit::add,
                new OcClusterNames(registry),
                new AppliedQuotas(view, registry, rights),
                new VisibleFleets(view, (person, _) -> viewers.contains(person.name()), locks),
                new WhoCan(registry, rights, directory, locks, new FakeResources(), clock()),
                new MyAccess(registry, rights, directory, locks, selfService.offers()),
                selfService,
                template -> template)
            .sections(Optional.of(authority.root().certificatePem())));
  }

  public InstantSource clock() {
    return now::get;
  }

  /** The site's clock moves only when told to. */
  public void advance(Duration time) {
    now.updateAndGet(before -> before.plus(time));
  }

  public X509Certificate renewCertificate(String... moreHosts) {
    var serving =
        authority.serving(Stream.concat(Stream.of("127.0.0.1"), Stream.of(moreHosts)).toList());
    write("tls.key", serving.keyPem());
    write("tls.crt", serving.certificatePem());
    return serving.certificate();
  }

  public void setUsers(String... names) {
    var hash = "{SHA}" + Base64.getEncoder().encodeToString(DigestUtils.sha1(PASSWORD));
    write(
        "htpasswd",
        Stream.of(names).map(name -> name + ":" + hash + "\n").collect(Collectors.joining()));
  }

  public void group(String fleet, String name, String... users) {
    groups.add(new UserGroup(new FleetName(fleet), name, Set.of(users), false));
  }

  /** Enrols {@code FLEET/NAME}, and waits until it is connected. */
  public void enrol(String fleet, String name, String server, Member.Feature... features) {
    var access =
        new ClusterAccess(
            new Endpoint(server, Optional.empty()), ClientCredentials.bearer(MEMBER_TOKEN));
    enrol(MemberId.of(fleet, name), access, features);
  }

  /** As the operator does, it closes the connection that the member had before. */
  public void enrol(MemberId id, ClusterAccess access, Member.Feature... features) {
    var connection = KubeConnection.open(access);
    open.add(connection);
    connections.put(id, connection);
    Optional.ofNullable(links.put(id, connection)).ifPresent(KubeConnection::close);
    registry.enrol(
        new Member(id, Labels.NONE, Instant.EPOCH, Set.of(features), Optional.empty()), access);
    await()
        .pollDelay(Duration.ZERO)
        .pollInterval(Duration.ofMillis(1))
        .until(() -> registry.link(id).isPresent());
  }

  public void remove(MemberId id) {
    registry.remove(id);
    connections.remove(id, links.get(id));
  }

  /** Enrols a member behind the gateway that cannot be connected to. */
  public void refuse(String fleet, String name, ConnectionState.Down reason) {
    registry.refuse(
        new Member(
            MemberId.of(fleet, name),
            Labels.NONE,
            Instant.EPOCH,
            Set.of(Member.Feature.GATEWAY),
            Optional.empty()),
        reason);
    var id = MemberId.of(fleet, name);
    Optional.ofNullable(links.remove(id)).ifPresent(link -> connections.remove(id, link));
  }

  public Visitor visitor() {
    return new Visitor(hub, tls());
  }

  public SSLContext tls() {
    return TestTls.trusting(authority.root().certificatePem());
  }

  public RemoteHub remote() {
    return new HttpRemoteHub(hub, endpoint());
  }

  public BearerToken token(String user) {
    try (var remote = remote()) {
      return remote.signIn(user, PASSWORD);
    }
  }

  /** Whose token the site takes this for. */
  public Optional<String> owner(BearerToken token) {
    try (var remote = remote()) {
      return remote.usableMembers(token).map(RemoteHub.UsableMembers::user);
    }
  }

  public Path write(String name, String text) {
    try {
      return Files.writeString(folder.resolve(name), text);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private Endpoint endpoint() {
    return GatewayContexts.endpoint(hub, Optional.of(authority.root().certificatePem()), Map.of());
  }

  private <T extends Service> T start(T service) {
    open.add(service);
    service.start();
    return service;
  }

  @Override
  public void close() {
    for (var each : open.reversed()) {
      assertThatCode(each::close).doesNotThrowAnyException();
    }
  }

  /** The sections need the address, which is known only once the server listens. */
  private final class Late implements Section {
    private Optional<Section> of(WebRequest call) {
      return Stream.concat(overrides.stream(), sections.stream())
          .filter(each -> each.covers(call))
          .findFirst();
    }

    @Override
    public boolean covers(String path) {
      throw new AssertionError("The server asks with the whole request");
    }

    @Override
    public boolean covers(WebRequest call) {
      return of(call).isPresent();
    }

    @Override
    public WebResponse answer(WebRequest call) {
      return of(call).orElseThrow().answer(call);
    }

    @Override
    public BufferedResponse refuse(WebRequest call, Refusal refusal) {
      return of(call).orElseThrow().refuse(call, refusal);
    }
  }
}
