package dev.fleetwarden.bootstrap.operator;

import dev.fleetwarden.application.cluster.ClusterAccess;
import dev.fleetwarden.application.runtime.UserError;
import dev.fleetwarden.kubeclient.control.LeaderLease;
import dev.fleetwarden.kubeclient.control.LeaderTerm;
import dev.fleetwarden.kubeclient.resource.ObjectName;
import java.util.Optional;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/**
 * Whether this process may write: always without an election, and else while its lease is fresh.
 */
public final class Leadership {
  private final BlockingQueue<RuntimeException> faults = new LinkedBlockingQueue<>();
  private volatile BooleanSupplier fence = () -> false;
  private volatile @Nullable LeaderLease election;

  public boolean mayWrite() {
    return fence.getAsBoolean();
  }

  /** Runs {@code lead} at once if there is no lease, and else when this process has won it. */
  void seek(ClusterAccess server, Optional<ObjectName> lease, LeaderTerm term, Runnable lead) {
    if (lease.isEmpty()) {
      fence = () -> true;
      lead.run();
      return;
    }
    var elected = new CompletableFuture<Void>();
    var lost = "lost the lease " + lease.get();
    var standing =
        new LeaderLease(
            server,
            lease.get(),
            term,
            () -> elected.complete(null),
            rival -> faults.add(UserError.failed(rival.isEmpty() ? lost : lost + " to " + rival)));
    election = standing;
    fence = standing::mayWrite;
    var _ =
        elected.thenRunAsync(
            () -> {
              try {
                lead.run();
              } catch (RuntimeException e) {
                faults.add(e);
              }
            },
            Thread::startVirtualThread);
  }

  /** Empty if this process leads, or could. */
  Optional<String> whyNotCandidate() {
    return Optional.ofNullable(election).flatMap(LeaderLease::whyNotCandidate);
  }

  /** A lost lease and a failure to lead are faults. */
  RuntimeException awaitFault() throws InterruptedException {
    return faults.take();
  }

  /** Writing stops first, so the lease can go at once. */
  void resign() {
    fence = () -> false;
    Optional.ofNullable(election).ifPresent(LeaderLease::close);
  }
}
