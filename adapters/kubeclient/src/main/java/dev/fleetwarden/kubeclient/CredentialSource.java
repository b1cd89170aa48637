package dev.fleetwarden.kubeclient;

import java.io.IOException;

/** Where a connection gets its credential from, before each request. */
public interface CredentialSource {
  ClientCredential current() throws IOException;

  /** The server answered 401 to this credential. */
  default void rejected(ClientCredential credential) {}
}
