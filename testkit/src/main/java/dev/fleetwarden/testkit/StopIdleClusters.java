package dev.fleetwarden.testkit;

import java.time.Instant;
import org.junit.jupiter.api.extension.AfterAllCallback;
import org.junit.jupiter.api.extension.ExtensionContext;

/** Stops the shared clusters that classes have ceased to use. JUnit finds this as a service. */
public final class StopIdleClusters implements AfterAllCallback {
  @Override
  public void afterAll(ExtensionContext context) {
    if (context.getEnclosingTestClasses().isEmpty()) {
      TestClusters.SHARED.betweenClasses(Instant.now());
    }
  }
}
