package dev.fleetwarden.domain.access.gateway;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class RequestInfoTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          GET /api/v1/pods                                   | list pods - -
          HEAD /api/v1/namespaces/a/pods/                    | list pods a -
          GET /api/v1/namespaces/a/pods/web?watch=true       | get pods a web
          GET /api/v1/pods?watch=                            | watch pods - - stream
          GET /api/v1/pods?watch=False                       | list pods - -
          GET /api/v1/pods?watch=0                           | list pods - -
          GET /api/v1/watch/namespaces/a/pods/web            | watch pods a web stream
          GET /api/v1/watch                                  | list watch - -
          GET /api/v1/proxy/nodes/n/logs                     | proxy nodes - n stream
          GET /api/v1/pods?fieldSelector=a=b,metadata.name=x | list pods - x
          GET /api/v1/pods?fieldSelector=metadata.name==x    | list pods - x
          GET /api/v1/pods?fieldSelector=metadata.name!=x    | list pods - -
          GET /api/v1/pods?fieldSelector=a=\\,metadata.name=x | list pods - -
          GET /api/v1/namespaces                             | list namespaces - -
          DELETE /api/v1/namespaces/a                        | delete namespaces a a
          PUT /api/v1/namespaces/a/finalize                  | update namespaces/finalize a a
          DELETE /api/v1/namespaces/a/secrets                | deletecollection secrets a -
          POST /api/v1/namespaces/a/pods/web/exec            | create pods/exec a web stream
          GET /api/v1/namespaces/a/services/s/proxy/key/1    | get services/proxy a s stream
          PATCH /apis/apps/v1/namespaces/a/deployments/d/scale | patch deployments.apps/scale a d
          OPTIONS /apis/apps/v1/deployments                  | options deployments.apps - -
          """)
  void aResourceIsReadAsKubernetesReadsIt(String request, String expected) {
    var asked = (RequestInfo.Resource) read(request);

    assertThat(
            Stream.of(asked.verb(), asked.qualifiedResource(), asked.namespace(), asked.name())
                    .map(part -> part.isEmpty() ? "-" : part)
                    .collect(Collectors.joining(" "))
                + (asked.isLongRunning() ? " stream" : ""))
        .isEqualTo(expected);
  }

  @ParameterizedTest
  @ValueSource(strings = {"/", "/api", "/api/v1/", "/apis/apps/v1", "/openapi/v3/apis/apps/v1"})
  void anyOtherPathKeepsItsMethod(String path) {
    assertThat(read("POST " + path)).isEqualTo(new RequestInfo.NonResource("post", path));
  }

  private static RequestInfo read(String request) {
    var words = request.split("[ ?]", -1);
    var parameter = words.length > 2 ? words[2].split("=", 2) : new String[] {"", ""};
    return RequestInfo.of(
        words[0],
        words[1],
        name -> Optional.of(parameter[1]).filter(_ -> name.equals(parameter[0])));
  }
}
