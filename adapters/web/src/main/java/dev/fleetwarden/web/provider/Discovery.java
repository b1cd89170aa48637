package dev.fleetwarden.web.provider;

import com.nimbusds.jose.JWSAlgorithm;
import com.nimbusds.jose.jwk.source.JWKSourceBuilder;
import com.nimbusds.jose.proc.JWSVerificationKeySelector;
import com.nimbusds.jose.proc.SecurityContext;
import com.nimbusds.oauth2.sdk.GeneralException;
import com.nimbusds.oauth2.sdk.http.HTTPRequest;
import com.nimbusds.oauth2.sdk.id.ClientID;
import com.nimbusds.oauth2.sdk.id.Issuer;
import com.nimbusds.openid.connect.sdk.op.OIDCProviderMetadata;
import com.nimbusds.openid.connect.sdk.validators.IDTokenValidator;
import dev.fleetwarden.application.access.signin.OidcSettings;
import java.io.IOException;

/** What a provider publishes about itself. */
record Discovery(OIDCProviderMetadata metadata, Dialect dialect, IDTokenValidator validator) {
  static Discovery read(OidcSettings settings, ProviderHttp http) {
    var issuer = new Issuer(settings.issuer());
    try {
      var response =
          http.send(
              new HTTPRequest(HTTPRequest.Method.GET, OIDCProviderMetadata.resolveURL(issuer)));
      response.ensureStatusCode(200);
      var metadata = OIDCProviderMetadata.parse(response.getBody());
      if (!metadata.getIssuer().equals(issuer)) {
        throw new GeneralException(
            "it calls itself "
                + metadata.getIssuer()
                + ", which --oidc-issuer-url must match exactly");
      }
      if (metadata.getAuthorizationEndpointURI() == null
          || metadata.getTokenEndpointURI() == null) {
        throw new GeneralException("it lists no authorization endpoint, or no token endpoint");
      }
      var keys =
          JWKSourceBuilder.<SecurityContext>create(metadata.getJWKSetURI().toURL(), http::download)
              .refreshAheadCache(false)
              .build();
      // Public-key signatures only: never "none", and never a MAC under the client secret.
      var selector = new JWSVerificationKeySelector<>(JWSAlgorithm.Family.SIGNATURE, keys);
      var validator =
          new IDTokenValidator(issuer, new ClientID(settings.clientId()), selector, null);
      return new Discovery(metadata, Dialect.of(metadata), validator);
    } catch (GeneralException | IOException e) {
      throw http.unavailable(e);
    }
  }
}
