package dev.fleetwarden.domain.access.signin;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ProviderErrorTest {
  @ParameterizedTest
  @CsvSource({
    "invalid_grant, true",
    "invalid_request, true",
    "interaction_required, true",
    "invalid_client, false",
    "unauthorized_client, false",
    "deleted_client, false",
    "temporarily_unavailable, false",
    "'', false"
  })
  void onlyAnErrorAboutTheUserEndsASignIn(String code, boolean ends) {
    assertThat(new ProviderError(code, "").isAboutTheUser()).isEqualTo(ends);
  }

  @Test
  void itIsOneShortLine() {
    assertThat(new ProviderError("invalid_grant", "AADSTS50057: Disabled.\r\nTrace ID: 1"))
        .hasToString("invalid_grant (AADSTS50057: Disabled. Trace ID: 1)");
    assertThat(new ProviderError("x", "y".repeat(9000)).toString()).hasSizeLessThan(500);
  }
}
