package dev.fleetwarden.domain.access.gateway;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.fleetwarden.domain.fleet.MemberId;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class MemberAddressesTest {
  private static final PublicUrl HUB = new PublicUrl("https://hub.example.com:8443");
  private static final MemberId ONE = MemberId.of("fleet", "one");

  private final MemberAddresses addresses =
      new MemberAddresses(
          HUB, Optional.of(MemberDomain.parse("Example.com.")), host -> host.contains(".fleet."));

  @Test
  void aHostIsOfferedOnlyWhereItWouldWork() {
    var tooLong = MemberId.of("fleet", "a".repeat(64));

    assertThat(addresses.of(ONE)).isEqualTo("https://one.fleet.example.com:8443");
    assertThat(addresses.of(MemberId.of("new", "one"))).isEqualTo(HUB + "/clusters/new/one");
    assertThat(addresses.of(tooLong)).isEqualTo(HUB.of(tooLong));
    assertThat(new MemberAddresses(HUB, Optional.empty(), _ -> true).of(ONE))
        .isEqualTo(HUB.of(ONE));
  }

  @Test
  void aHostNamesOneMemberWhateverThePathSays() {
    assertThat(addresses.route("ONE.fleet.example.com.", "/clusters/fleet/two/api"))
        .hasValue(new GatewayPath(ONE, true, "/clusters/fleet/two/api"));
    assertThat(addresses.memberAt("eu.prod.fleet.example.com"))
        .hasValue(MemberId.of("fleet", "eu.prod"));
    assertThat(addresses.route("one.fleet.example.com", "/../two/api")).isEmpty();
    assertThat(addresses.route("hub.example.com", "/clusters/fleet/one/api"))
        .hasValue(new GatewayPath(ONE, false, "/api"));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "",
        "example.com",
        "a.example.com",
        ".a.example.com",
        "a.b.myexample.com",
        "a_.b.example.com",
        "[::1]"
      })
  void anyOtherHostIsNoMembers(String host) {
    assertThat(addresses.memberAt(host)).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {"", "*.example.com", "https://example.com", "example.com:443", "10.0.0.1"})
  void aDomainIsADnsName(String text) {
    assertThatThrownBy(() -> MemberDomain.parse(text)).hasMessageContaining("not a DNS name");
  }

  @Test
  void ocNamesAServerByHostAndPort() {
    assertThat(HUB.ocClusterName()).isEqualTo("hub-example-com:8443");
    assertThat(new PublicUrl("https://[::1]").withHost("a.b").ocClusterName()).isEqualTo("a-b:443");
  }
}
