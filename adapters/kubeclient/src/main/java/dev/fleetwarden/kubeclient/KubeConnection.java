package dev.fleetwarden.kubeclient;

import com.fasterxml.jackson.databind.JsonNode;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.client.KubernetesClientException;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import java.util.function.Predicate;
import okhttp3.Call;
import okhttp3.Interceptor;
import okhttp3.MediaType;
import okhttp3.OkHttpClient;
import okhttp3.Request;
import okhttp3.RequestBody;
import okhttp3.Response;
import org.jspecify.annotations.Nullable;

/**
 * One HTTP/2 connection to an API server, dialled on first use and again whenever it has died. A
 * failed call throws {@link KubernetesClientException}: with the server's Status, or with code 0
 * when the server gave no answer.
 */
public final class KubeConnection implements AutoCloseable {
  static final long LARGEST_ANSWER = 128L << 20;

  private final Transport transport;
  private final OkHttpClient api;
  private final Witness witness;

  /** Hears of each request other than a GET, once it has ended. */
  public interface Witness {
    void wrote(ApiRequest request, Optional<KubernetesClientException> failure);
  }

  private KubeConnection(KubeConnection base, Witness witness) {
    this.transport = base.transport;
    this.api = base.api;
    this.witness = witness;
  }

  private KubeConnection(Transport transport, BooleanSupplier mayWrite) {
    this.transport = transport;
    witness = (_, _) -> {};
    var builder = transport.http().newBuilder();
    builder.interceptors().addFirst(new Throttling());
    api = builder.addNetworkInterceptor(chain -> fence(chain, mayWrite)).build();
  }

  public static KubeConnection open(ClusterAccess access) {
    return open(access, () -> true);
  }

  /** {@code mayWrite} is asked just before each request other than a GET leaves. */
  public static KubeConnection open(ClusterAccess access, BooleanSupplier mayWrite) {
    return new KubeConnection(new Transport(access), mayWrite);
  }

  /** The same connection with no write fence, for what every replica does. Either closes both. */
  public KubeConnection unfenced() {
    return new KubeConnection(transport, () -> true);
  }

  /** The same connection, with its writes told of. Either closes both. */
  public KubeConnection witnessedBy(Witness other) {
    return new KubeConnection(this, other);
  }

  public ClusterAccess access() {
    return transport.access();
  }

  /**
   * The client beneath, for relaying. It adds the credential and calls no other server. It has no
   * write fence, does not wait out a 429, and sets no time limit on an answer.
   */
  public OkHttpClient http() {
    return transport.http();
  }

  public JsonNode send(ApiRequest request) {
    if (request.method().equals("GET")) {
      return exchange(request);
    }
    try {
      var answer = exchange(request);
      witness.wrote(request, Optional.empty());
      return answer;
    } catch (KubernetesClientException e) {
      witness.wrote(request, Optional.of(e));
      throw e;
    }
  }

  private JsonNode exchange(ApiRequest request) {
    try (var response = execute(call(request))) {
      var source = response.body().source();
      if (source.request(LARGEST_ANSWER)) {
        throw new IOException("the answer is larger than 128 MiB");
      }
      return Json.parse(source.readByteArray());
    } catch (IOException e) {
      throw ApiFailures.unanswered(e);
    }
  }

  public <T> T send(ApiRequest request, Class<T> answer) {
    return Json.convert(send(request), answer);
  }

  /** The wanted lines of an answer that is text. The others are never held together. */
  public List<String> lines(ApiRequest request, Predicate<String> wanted) {
    try (var response = execute(call(request))) {
      var source = response.body().source();
      var lines = new ArrayList<String>();
      for (long left = LARGEST_ANSWER; !source.exhausted(); ) {
        var line = source.readUtf8LineStrict(left);
        left = Math.max(0, left - line.length());
        if (wanted.test(line)) {
          lines.add(line);
        }
      }
      return lines;
    } catch (IOException e) {
      throw ApiFailures.unanswered(e);
    }
  }

  /** Like {@link #send}, but a 404 is an empty answer. */
  public Optional<JsonNode> find(ApiRequest request) {
    try {
      return Optional.of(send(request));
    } catch (KubernetesClientException e) {
      // A 404 that is no Status comes from something in between, or for a kind that is not served.
      if (e.getCode() == 404 && "NotFound".equals(e.getStatus().getReason())) {
        return Optional.empty();
      }
      throw e;
    }
  }

  /** Reads one object, uncached. */
  public <T extends HasMetadata> Optional<T> get(
      Class<T> type, @Nullable String namespace, String name) {
    return find(ApiRequest.get(ApiResource.of(type).object(namespace, name)))
        .map(tree -> Json.convert(tree, type));
  }

  public boolean isClosed() {
    return transport.isClosed();
  }

  /** Fails the calls in flight, watches included, and closes the socket. */
  @Override
  public void close() {
    transport.close();
  }

  Call call(ApiRequest request) throws IOException {
    var url = access().endpoint().url().newBuilder();
    for (var segment : request.path()) {
      // Any of these would address another object, or a whole collection.
      if (segment.isEmpty()
          || segment.equals(".")
          || segment.equals("..")
          || segment.contains("/")) {
        throw ApiFailures.answered(400, "\"" + segment + "\" is not a valid name");
      }
      url.addPathSegment(segment);
    }
    request.query().forEach(url::addQueryParameter);
    var body =
        request.body() == null
            ? null
            : RequestBody.create(Json.bytes(request.body()), MediaType.get(request.contentType()));
    var call =
        api.newCall(
            new Request.Builder()
                .url(url.build())
                .header("Accept", request.accept())
                .method(request.method(), body)
                .build());
    call.timeout().timeout(request.timeout().toMillis(), TimeUnit.MILLISECONDS);
    return call;
  }

  /** The open response of a call that succeeded. */
  static Response execute(Call call) throws IOException {
    var response = call.execute();
    if (response.isSuccessful()) {
      return response;
    }
    try (response) {
      throw ApiFailures.answered(response.code(), response.peekBody(1 << 20).bytes());
    }
  }

  private static Response fence(Interceptor.Chain chain, BooleanSupplier mayWrite)
      throws IOException {
    if (!chain.request().method().equals("GET") && !mayWrite.getAsBoolean()) {
      throw new IOException("this replica is not the leader, and so writes nothing");
    }
    return chain.proceed(chain.request());
  }
}
