package dev.fleetwarden.cli.lock;

import dev.fleetwarden.application.access.signin.SignOut;
import dev.fleetwarden.application.lock.LockStore;
import dev.fleetwarden.application.lock.LockUser;
import dev.fleetwarden.kubeclient.transport.KubeConnection;
import dev.fleetwarden.kubeclient.watch.WatchCaches;
import java.time.InstantSource;
import java.util.function.BiFunction;
import java.util.function.Function;

/**
 * The adapters of the two commands.
 *
 * @param signOuts takes the hub and its system namespace
 */
public record LockParts(
    LockUser useCase,
    Function<WatchCaches, LockStore> stores,
    BiFunction<KubeConnection, String, SignOut> signOuts,
    InstantSource clock) {}
