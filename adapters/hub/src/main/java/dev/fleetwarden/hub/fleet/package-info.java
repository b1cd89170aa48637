/** Enrols the hub's MemberClusters, and reports on them. */
@NullMarked
package dev.fleetwarden.hub.fleet;

import org.jspecify.annotations.NullMarked;
