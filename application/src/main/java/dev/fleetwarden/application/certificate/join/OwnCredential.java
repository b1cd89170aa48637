package dev.fleetwarden.application.certificate.join;

/** The kubeconfig with which the hub reaches a member that has joined. */
public record OwnCredential(String kubeconfig, Form form) {
  public enum Form {
    CERTIFICATE,
    TOKEN
  }

  @Override
  public String toString() {
    return "a kubeconfig with a " + form;
  }
}
