package dev.fleetwarden.application.access.signin;

import dev.fleetwarden.domain.access.signin.CodeGrant;
import dev.fleetwarden.domain.access.signin.TokenName;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;

public final class FakeCodes extends FakeRemote implements CodeStore {
  private final Map<TokenName, CodeGrant> codes = new ConcurrentHashMap<>();

  @Override
  public void add(CodeGrant grant) {
    call("add", () -> codes.put(grant.name(), grant));
  }

  @Override
  public Optional<CodeGrant> take(TokenName name) {
    return call("take", () -> Optional.ofNullable(codes.remove(name)));
  }

  @Override
  public List<CodeGrant> all() {
    return call("all", () -> List.copyOf(codes.values()));
  }
}
