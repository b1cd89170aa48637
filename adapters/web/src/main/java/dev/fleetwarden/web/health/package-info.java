/** Probes and metrics. */
@NullMarked
package dev.fleetwarden.web.health;

import org.jspecify.annotations.NullMarked;
