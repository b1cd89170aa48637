/** What every controller on the hub needs: its CRDs, its status writes, its own namespace. */
@NullMarked
package dev.fleetwarden.hub.runtime;

import org.jspecify.annotations.NullMarked;
