package dev.fleetwarden.kubeclient;

import io.fabric8.kubernetes.client.Config;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.http.HttpClient;
import io.fabric8.kubernetes.client.impl.KubernetesClientImpl;
import io.fabric8.kubernetes.client.okhttp.OkHttpClientFactory;
import java.util.concurrent.Executor;
import okhttp3.OkHttpClient;

/** fabric8's typed API, with none of its own authentication, discovery of settings or retries. */
final class Fabric8Clients {
  private Fabric8Clients() {}

  static KubernetesClient over(OkHttpClient http, String server) {
    var config = Config.empty();
    config.setMasterUrl(server + "/");
    config.setRequestRetryBackoffLimit(0);
    config.setRequestTimeout(30_000);
    HttpClient.Factory factory =
        new OkHttpClientFactory() {
          @Override
          protected OkHttpClient.Builder newOkHttpClientBuilder() {
            return http.newBuilder();
          }
        };
    Executor virtualThreads = Thread::startVirtualThread;
    return new KubernetesClientImpl(
        factory.newBuilder().tag(config.getRequestConfig()).build(),
        config,
        () -> virtualThreads,
        Json.serialization());
  }
}
