/** The MemberCluster kind, and a fleet's overview. */
@NullMarked
package dev.fleetwarden.api.fleet;

import org.jspecify.annotations.NullMarked;
