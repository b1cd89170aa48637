package dev.fleetwarden.domain.fleet;

/** What tells one cluster from another, whatever its address: the UID of its kube-system. */
public record ClusterId(String value) {
  @Override
  public String toString() {
    return value;
  }
}
