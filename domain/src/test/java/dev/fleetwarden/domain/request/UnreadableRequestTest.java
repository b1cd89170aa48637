package dev.fleetwarden.domain.request;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.time.Instant;
import org.junit.jupiter.api.Test;

class UnreadableRequestTest {
  @Test
  void itIsRevokedHistoryForNinetyDaysFromItsCreationAndThenGoes() {
    var created = Instant.parse("2027-01-01T09:00:00Z");
    var end = created.plus(Duration.ofDays(90));
    var request = new UnreadableRequest(created);
    var kept = new UnreadableRequest.Keep(RequestState.REVOKED, RequestDelivery.HISTORY, end);

    assertThat(request.decide(created)).isEqualTo(kept);
    assertThat(request.decide(end.minusSeconds(1))).isEqualTo(kept);
    assertThat(request.decide(end)).isEqualTo(new UnreadableRequest.Delete());
  }
}
