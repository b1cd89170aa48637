package dev.fleetwarden.web.oauth;

import dev.fleetwarden.application.access.signin.Providers;
import dev.fleetwarden.web.http.BufferedResponse;
import dev.fleetwarden.web.http.Pages;
import java.net.URI;
import java.util.Map;

/** The page on which people choose a provider, or type their password. */
record SignInForm(Providers providers) {
  BufferedResponse show(int status, Authorization authorization, String user, String error) {
    var purpose =
        switch (authorization.request().client()) {
          case CONSOLE -> "to open the console";
          case BROWSER -> "to get an API token";
          case CLI, CHALLENGING -> "for the command line on this computer";
        };
    return Pages.pageLeadingTo(
        URI.create(authorization.request().redirect()),
        status,
        "sign-in",
        Map.of(
            "title",
            "Sign in",
            "purpose",
            purpose,
            "action",
            authorization.address(),
            "passwords",
            providers.passwords().isPresent(),
            "external",
            providers.external().isPresent(),
            "user",
            user,
            "error",
            error));
  }
}
