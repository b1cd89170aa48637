/** Publishes the hub's policies to the engine, and writes their outcomes back. */
@NullMarked
package dev.fleetwarden.hub.delivery;

import org.jspecify.annotations.NullMarked;
