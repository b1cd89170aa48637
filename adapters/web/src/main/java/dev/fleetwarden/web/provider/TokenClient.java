package dev.fleetwarden.web.provider;

import static java.util.Objects.requireNonNullElse;

import com.nimbusds.oauth2.sdk.AuthorizationGrant;
import com.nimbusds.oauth2.sdk.ErrorObject;
import com.nimbusds.oauth2.sdk.ParseException;
import com.nimbusds.oauth2.sdk.Scope;
import com.nimbusds.oauth2.sdk.TokenRequest;
import com.nimbusds.oauth2.sdk.auth.ClientAuthentication;
import com.nimbusds.oauth2.sdk.auth.ClientAuthenticationMethod;
import com.nimbusds.oauth2.sdk.auth.ClientSecretBasic;
import com.nimbusds.oauth2.sdk.auth.ClientSecretPost;
import com.nimbusds.oauth2.sdk.auth.Secret;
import com.nimbusds.oauth2.sdk.id.ClientID;
import com.nimbusds.openid.connect.sdk.OIDCTokenResponse;
import com.nimbusds.openid.connect.sdk.op.OIDCProviderMetadata;
import com.nimbusds.openid.connect.sdk.token.OIDCTokens;
import dev.fleetwarden.application.access.signin.OidcSettings;
import dev.fleetwarden.application.runtime.Unavailable;
import dev.fleetwarden.application.runtime.UserError;
import dev.fleetwarden.domain.access.signin.ProviderError;
import dev.fleetwarden.domain.access.signin.Rejection;
import dev.fleetwarden.web.http.TextFiles;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** Calls the provider's token endpoint, as this hub. */
final class TokenClient {
  private final OidcSettings settings;
  private final ProviderHttp http;

  TokenClient(OidcSettings settings, ProviderHttp http) {
    this.settings = settings;
    this.http = http;
    secret();
  }

  /** A refusal that is not about the user is thrown as {@link Unavailable}. */
  OIDCTokens exchange(
      OIDCProviderMetadata metadata, AuthorizationGrant grant, @Nullable Scope scope)
      throws Rejection {
    var request =
        new TokenRequest.Builder(metadata.getTokenEndpointURI(), credentials(metadata), grant)
            .scope(scope);
    var response = http.send(request.build().toHTTPRequest());
    if (response.indicatesSuccess()) {
      try {
        return OIDCTokenResponse.parse(response).getOIDCTokens();
      } catch (ParseException e) {
        throw http.unavailable(e);
      }
    }
    var said = ErrorObject.parse(response);
    var error =
        new ProviderError(
            requireNonNullElse(said.getCode(), ""), requireNonNullElse(said.getDescription(), ""));
    if (error.isAboutTheUser()) {
      throw new Rejection(error);
    }
    throw error.isAboutTheHub()
        ? new Unavailable(
            settings.issuer() + " refused this hub's client ID, secret or grant type: " + error)
        : http.unavailable(
            new IOException(("HTTP " + response.getStatusCode() + " " + error).strip()));
  }

  private ClientAuthentication credentials(OIDCProviderMetadata metadata) {
    var client = new ClientID(settings.clientId());
    var methods = metadata.getTokenEndpointAuthMethods();
    try {
      return methods == null || methods.contains(ClientAuthenticationMethod.CLIENT_SECRET_BASIC)
          ? new ClientSecretBasic(client, secret())
          : new ClientSecretPost(client, secret());
    } catch (UserError e) {
      throw new Unavailable("The hub cannot read its client secret: " + e.getMessage(), e);
    }
  }

  /** Read for each use, so that a rotated secret needs no restart. */
  private Secret secret() {
    var flag = "--oidc-client-secret-file";
    var text = TextFiles.read(settings.clientSecretFile(), flag).strip();
    if (text.isEmpty()) {
      throw UserError.badInput(settings.clientSecretFile() + " (" + flag + ") is empty");
    }
    return new Secret(text);
  }
}
