package dev.fleetwarden.hub.access;

import dev.fleetwarden.application.access.signin.SharedTokenStore;
import dev.fleetwarden.domain.access.signin.AccountId;
import dev.fleetwarden.domain.access.signin.SharedRefreshToken;
import dev.fleetwarden.kubeclient.transport.KubeConnection;
import java.util.List;
import java.util.Optional;

/** Shared refresh tokens as Secrets. */
public final class HubSharedTokens implements SharedTokenStore {
  private final SystemSecrets<SharedRefreshToken> secrets;

  public HubSharedTokens(KubeConnection hub, String namespace) {
    secrets =
        new SystemSecrets<>(hub, namespace, SignInSecrets.SHARED_TOKEN, SignInSecrets::sharedToken);
  }

  @Override
  public Optional<SharedRefreshToken> find(AccountId account) {
    return secrets.find(SignInSecrets.sharedTokenName(account));
  }

  @Override
  public List<SharedRefreshToken> all() {
    return secrets.all();
  }

  @Override
  public boolean save(Optional<SharedRefreshToken> basis, SharedRefreshToken next) {
    return secrets.replace(basis, SignInSecrets.write(next));
  }

  @Override
  public void remove(AccountId account) {
    secrets.delete(SignInSecrets.sharedTokenName(account));
  }
}
