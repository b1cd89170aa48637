package dev.fleetwarden.kubeclient.config;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.fleetwarden.domain.access.gateway.PublicUrl;
import dev.fleetwarden.domain.fleet.MemberId;
import dev.fleetwarden.kubeclient.resource.Json;
import java.nio.charset.Charset;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class GatewayContextsTest {
  private static final MemberId ONE = MemberId.of("fleet", "one");
  private static final MemberId TWO = MemberId.of("fleet", "two");
  private static final String THEIRS =
      """
      current-context: work
      clusters:
      - {name: work, cluster: &shared {server: "https://work.example.com"}}
      - {name: again, cluster: *shared}
      users:
      - name: me
        user: {token: 0123, as: "no"}
      contexts:
      - {name: work, context: {cluster: again, user: me, namespace: zoë}}
      extensions: [{name: x, extension: {when: 2001-01-01, ratio: 1.10}}]
      """;

  private final GatewayContexts contexts =
      new GatewayContexts(
          new PublicUrl("https://hub.example.com"),
          Optional.empty(),
          Json.object().put("token", "t"));

  @ParameterizedTest
  @ValueSource(strings = {"UTF-8", "UTF-16LE"})
  void whatIsThereKeepsItsSpellingHoweverTheFileWasSaved(String encoding) {
    var saved = ("\uFEFF" + THEIRS.replace("\n", "\r\n")).getBytes(Charset.forName(encoding));
    var text = merge(saved, true, ONE).text();

    assertThat(text)
        .asString(UTF_8)
        .contains("token: 0123", "as: \"no\"", "2001-01-01", "1.10", "zoë", "&shared", "*shared");
    assertThat(Kubeconfigs.untrusted(text, null).server()).isEqualTo("https://work.example.com");
    assertThat(Kubeconfigs.untrusted(text, "fleet/one").server())
        .isEqualTo("https://hub.example.com/clusters/fleet/one");
    assertThat(merge(text, true, ONE).text()).isEqualTo(text);
  }

  @ParameterizedTest
  @ValueSource(strings = {"", "# nothing\n", "{\n\t\"contexts\": null,\n\t\"users\": []\n}"})
  void anEmptyFileGetsTheContextsAndNoCurrentOne(String empty) {
    var text = merge(empty.getBytes(UTF_8), true, ONE, TWO).text();
    assertThat(entries(text).contexts.keySet()).containsExactly("fleet/one", "fleet/two");
    assertThat(entries(text).defaultContext()).isEmpty();
  }

  @Test
  void anothersContextOfTheSameNameIsNeverTaken() {
    var theirs =
        THEIRS.replace("{name: work, context", "{name: fleet/one, context").getBytes(UTF_8);
    var merged =
        contexts.mergeInto(
            theirs, List.of(ONE, TWO), _ -> true, Optional.empty(), Set.of("fleet/two"));

    assertThat(merged.contexts().values())
        .containsExactly("fleet/one@hub.example.com", "fleet/two@hub.example.com");
    assertThat(Kubeconfigs.untrusted(merged.text(), "fleet/one").server())
        .isEqualTo("https://work.example.com");
  }

  @Test
  void aRenamedContextIsKeptAndALostOneGoesOnlyWhenItsMemberAnswered() {
    var both =
        new String(merge(THEIRS.getBytes(UTF_8), true, ONE, TWO).text(), UTF_8)
            .replace("\"fleet/one\"", "mine")
            .getBytes(UTF_8);

    assertThat(entries(merge(both, false, ONE).text()).contexts.keySet())
        .containsExactly("work", "mine", "fleet/two");
    assertThat(merge(both, false).removed()).containsExactly("mine");
    var pruned = merge(both, true, ONE);
    assertThat(pruned.removed()).containsExactly("fleet/two");
    assertThat(entries(pruned.text()).contexts.keySet()).containsExactly("work", "mine");
    assertThat(pruned.text()).asString(UTF_8).doesNotContain("two");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {"contexts: [", "just words", "users: 3", "a: 1\n---\nb: 2\n", "---\n---\nb: 2\n"})
  void whatIsNoKubeconfigIsRefusedAndNotOverwritten(String text) {
    assertThatThrownBy(() -> merge(text.getBytes(UTF_8), true, ONE))
        .isInstanceOf(KubeconfigException.class);
  }

  private static KubeconfigEntries entries(byte[] text) {
    return KubeconfigEntries.of(new KubeconfigParser(text).config());
  }

  private GatewayContexts.Merged merge(byte[] text, boolean complete, MemberId... members) {
    return contexts.mergeInto(
        text,
        List.of(members),
        member -> complete || !member.equals(TWO),
        Optional.empty(),
        Set.of());
  }
}
