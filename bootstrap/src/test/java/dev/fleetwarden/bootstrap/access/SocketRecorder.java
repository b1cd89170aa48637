package dev.fleetwarden.bootstrap.access;

import java.util.Queue;
import okhttp3.WebSocket;
import okhttp3.WebSocketListener;

/** Notes the messages of a WebSocket, and "cut" when it breaks off. */
final class SocketRecorder extends WebSocketListener {
  private final Queue<String> messages;

  SocketRecorder(Queue<String> messages) {
    this.messages = messages;
  }

  @Override
  public void onMessage(WebSocket socket, String text) {
    messages.add(text);
  }

  @Override
  public void onFailure(WebSocket socket, Throwable cause, okhttp3.Response response) {
    messages.add(response == null ? "cut" : response.toString());
  }
}
