package dev.fleetwarden.rosa.sts;

import static java.util.Objects.requireNonNullElse;

import dev.fleetwarden.application.controlplane.ActionFailed;
import dev.fleetwarden.application.controlplane.rosa.AwsCallers;
import dev.fleetwarden.application.controlplane.rosa.AwsLogin;
import dev.fleetwarden.domain.controlplane.rosa.AwsIdentity;
import dev.fleetwarden.domain.controlplane.rosa.Creator;
import dev.fleetwarden.domain.fleet.Failure;
import dev.fleetwarden.domain.validation.InvalidSpecException;
import java.net.URI;
import java.time.Duration;
import java.util.Optional;
import software.amazon.awssdk.auth.credentials.AwsBasicCredentials;
import software.amazon.awssdk.auth.credentials.AwsCredentials;
import software.amazon.awssdk.auth.credentials.AwsSessionCredentials;
import software.amazon.awssdk.auth.credentials.DefaultCredentialsProvider;
import software.amazon.awssdk.auth.credentials.StaticCredentialsProvider;
import software.amazon.awssdk.awscore.exception.AwsServiceException;
import software.amazon.awssdk.core.exception.SdkException;
import software.amazon.awssdk.http.urlconnection.UrlConnectionHttpClient;
import software.amazon.awssdk.regions.Region;
import software.amazon.awssdk.services.sts.StsClient;
import software.amazon.awssdk.services.sts.model.AssumeRoleRequest;
import software.amazon.awssdk.services.sts.model.PolicyDescriptorType;

/** Walks a login from its source each time, so no link ever holds another's expired credentials. */
public final class StsCallers implements AwsCallers {
  private static final Duration TIMEOUT = Duration.ofSeconds(30);
  private static final int DEFAULT_SESSION_SECONDS = 900;

  private final Optional<URI> endpoint;

  /** With no endpoint, the SDK takes {@code AWS_ENDPOINT_URL}, and else the region's own. */
  public StsCallers(Optional<URI> endpoint) {
    this.endpoint = endpoint;
  }

  @Override
  public Creator identify(AwsLogin login, String region) {
    var doing = "find the operator's own AWS credentials";
    try {
      var credentials = login.keys().map(StsCallers::credentials).orElseGet(StsCallers::ambient);
      for (var role : login.roles()) {
        doing = "assume " + role.arn();
        try (var sts = client(credentials, region)) {
          var session = sts.assumeRole(request(role)).credentials();
          credentials =
              AwsSessionCredentials.create(
                  session.accessKeyId(), session.secretAccessKey(), session.sessionToken());
        }
      }
      doing = "identify the AWS caller";
      try (var sts = client(credentials, region)) {
        var caller = sts.getCallerIdentity();
        return Creator.of(
            requireNonNullElse(caller.arn(), ""), requireNonNullElse(caller.userId(), ""));
      }
    } catch (InvalidSpecException e) {
      throw ActionFailed.rejected(e.getMessage());
    } catch (AwsServiceException e) {
      // The exception's own message has a request id, which would rewrite status on every try.
      var error = e.awsErrorDetails();
      boolean refused = e.statusCode() < 500 && !e.isThrottlingException();
      var reason = refused ? Failure.Reason.FORBIDDEN : Failure.Reason.UNREACHABLE;
      throw new ActionFailed(
          new Failure.Retriable(
              reason,
              "Cannot %s: %s (%s)"
                  .formatted(
                      doing,
                      requireNonNullElse(error.errorMessage(), "STS refused"),
                      requireNonNullElse(error.errorCode(), "HTTP " + e.statusCode()))));
    } catch (SdkException e) {
      var cause = e.getCause();
      throw ActionFailed.unreachable(
          "Cannot " + doing + (cause == null ? "" : ": " + cause.getClass().getSimpleName()));
    }
  }

  private StsClient client(AwsCredentials credentials, String region) {
    var builder =
        StsClient.builder()
            .httpClientBuilder(UrlConnectionHttpClient.builder())
            .region(Region.of(region))
            .credentialsProvider(StaticCredentialsProvider.create(credentials))
            .overrideConfiguration(settings -> settings.apiCallTimeout(TIMEOUT));
    endpoint.ifPresent(builder::endpointOverride);
    return builder.build();
  }

  private static AssumeRoleRequest request(AwsIdentity.Role role) {
    var request =
        AssumeRoleRequest.builder()
            .roleArn(role.arn())
            .roleSessionName(role.sessionName().isEmpty() ? "fleetwarden" : role.sessionName())
            .durationSeconds(
                role.durationSeconds() == 0 ? DEFAULT_SESSION_SECONDS : role.durationSeconds());
    if (!role.externalId().isEmpty()) {
      request.externalId(role.externalId());
    }
    if (!role.inlinePolicy().isEmpty()) {
      request.policy(role.inlinePolicy());
    }
    if (!role.policyArns().isEmpty()) {
      request.policyArns(
          role.policyArns().stream()
              .map(arn -> PolicyDescriptorType.builder().arn(arn).build())
              .toList());
    }
    return request.build();
  }

  private static AwsCredentials credentials(AwsLogin.AccessKeys keys) {
    return keys.sessionToken().isEmpty()
        ? AwsBasicCredentials.create(keys.id(), keys.secret())
        : AwsSessionCredentials.create(keys.id(), keys.secret(), keys.sessionToken());
  }

  private static AwsCredentials ambient() {
    try (var chain = DefaultCredentialsProvider.builder().build()) {
      return chain.resolveCredentials();
    }
  }
}
