package dev.fleetwarden.kubeclient;

import dev.fleetwarden.domain.fleet.Connection;

/** A kubeconfig that we cannot or will not use. The message never quotes its content. */
public final class KubeconfigException extends RuntimeException {
  private static final long serialVersionUID = 1;

  private final Connection.Cause reason;

  KubeconfigException(Connection.Cause reason, String message) {
    super(message);
    this.reason = reason;
  }

  static KubeconfigException invalid(String message) {
    return new KubeconfigException(Connection.Cause.INVALID_KUBECONFIG, message);
  }

  public Connection.Cause reason() {
    return reason;
  }

  public Connection.Down asDown() {
    return new Connection.Down(reason, String.valueOf(getMessage()));
  }
}
