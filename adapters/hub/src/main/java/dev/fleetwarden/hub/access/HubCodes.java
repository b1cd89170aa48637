package dev.fleetwarden.hub.access;

import dev.fleetwarden.application.access.signin.CodeStore;
import dev.fleetwarden.domain.access.signin.CodeGrant;
import dev.fleetwarden.domain.access.signin.TokenName;
import dev.fleetwarden.kubeclient.transport.KubeConnection;
import java.util.List;
import java.util.Optional;

/** Authorization codes as Secrets, so that any replica can redeem one, and only one can. */
public final class HubCodes implements CodeStore {
  private final SystemSecrets<CodeGrant> secrets;

  public HubCodes(KubeConnection hub, String namespace) {
    secrets = new SystemSecrets<>(hub, namespace, SignInSecrets.CODE, SignInSecrets::code);
  }

  @Override
  public void add(CodeGrant grant) {
    secrets.create(SignInSecrets.write(grant));
  }

  @Override
  public Optional<CodeGrant> take(TokenName name) {
    var secret = SignInSecrets.codeName(name);
    return secrets.find(secret).filter(_ -> secrets.delete(secret));
  }

  @Override
  public List<CodeGrant> all() {
    return secrets.all();
  }
}
