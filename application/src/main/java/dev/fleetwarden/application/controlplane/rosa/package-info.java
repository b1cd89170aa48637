/** What the adapters of ROSA control planes hand to one another. */
@NullMarked
package dev.fleetwarden.application.controlplane.rosa;

import org.jspecify.annotations.NullMarked;
