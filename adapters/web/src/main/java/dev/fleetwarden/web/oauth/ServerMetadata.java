package dev.fleetwarden.web.oauth;

import com.nimbusds.oauth2.sdk.GrantType;
import com.nimbusds.oauth2.sdk.ResponseType;
import com.nimbusds.oauth2.sdk.Scope;
import com.nimbusds.oauth2.sdk.as.AuthorizationServerMetadata;
import com.nimbusds.oauth2.sdk.id.Issuer;
import com.nimbusds.oauth2.sdk.pkce.CodeChallengeMethod;
import dev.fleetwarden.domain.access.gateway.PublicUrl;
import dev.fleetwarden.web.http.BufferedResponse;
import java.net.URI;
import java.util.List;

/** The discovery document (RFC 8414). {@code oc} looks for it below each member's address. */
public final class ServerMetadata {
  public static final String PATH = "/.well-known/oauth-authorization-server";
  static final String SCOPE = "user:full";

  private ServerMetadata() {}

  public static BufferedResponse of(PublicUrl hub) {
    var metadata = new AuthorizationServerMetadata(new Issuer(hub.origin()));
    metadata.setAuthorizationEndpointURI(URI.create(hub.at(Authorization.PATH)));
    metadata.setTokenEndpointURI(URI.create(hub.at(TokenEndpoint.PATH)));
    metadata.setRevocationEndpointURI(URI.create(hub.at(TokenEndpoint.REVOCATION_PATH)));
    metadata.setScopes(new Scope(SCOPE));
    metadata.setResponseTypes(List.of(ResponseType.CODE));
    metadata.setGrantTypes(List.of(GrantType.AUTHORIZATION_CODE));
    metadata.setCodeChallengeMethods(List.of(CodeChallengeMethod.S256));
    return BufferedResponse.json(200, metadata.toJSONObject());
  }
}
