package dev.fleetwarden.web.provider;

import com.nimbusds.jose.JOSEException;
import com.nimbusds.jose.proc.BadJOSEException;
import com.nimbusds.jwt.JWT;
import com.nimbusds.oauth2.sdk.ParseException;
import com.nimbusds.oauth2.sdk.token.AccessToken;
import com.nimbusds.openid.connect.sdk.Nonce;
import com.nimbusds.openid.connect.sdk.UserInfoRequest;
import com.nimbusds.openid.connect.sdk.UserInfoSuccessResponse;
import dev.fleetwarden.domain.access.signin.ClaimMapping;
import dev.fleetwarden.domain.access.signin.Claims;
import dev.fleetwarden.domain.access.signin.Rejection;
import org.jspecify.annotations.Nullable;

/** Gathers a person's claims from tokens that the provider has just issued. */
record ClaimReader(Discovery provider, ClaimMapping mapping, ProviderHttp http) {

  Claims idToken(JWT token, @Nullable Nonce nonce) throws BadJOSEException {
    try {
      return Claims.ofIdToken(provider.validator().validate(token, nonce).toJSONObject());
    } catch (JOSEException e) {
      throw http.unavailable(e);
    }
  }

  /** Asks userinfo, if anything is missing. */
  Claims completed(Claims claims, AccessToken token) throws Rejection {
    var endpoint = provider.metadata().getUserInfoEndpointURI();
    if (endpoint == null || !mapping.needsUserInfo(claims)) {
      return claims;
    }
    var response = http.send(new UserInfoRequest(endpoint, token).toHTTPRequest());
    // ADFS refuses every token that was issued for an application.
    if (!response.indicatesSuccess()) {
      return claims.withUserInfoRefused();
    }
    try {
      var answer = UserInfoSuccessResponse.parse(response);
      if (answer.getUserInfo() != null) {
        return claims.withUserInfo(answer.getUserInfo().toJSONObject());
      }
      // TLS vouches for a signed answer as it does for a plain one. An encrypted one tells nothing.
      var signed = answer.getUserInfoJWT().getJWTClaimsSet();
      return signed == null
          ? claims.withUserInfoRefused()
          : claims.withUserInfo(signed.toJSONObject());
    } catch (ParseException | java.text.ParseException e) {
      throw http.unavailable(e);
    }
  }
}
