/** Reconciles AdmissionPolicySets, and keeps what their rollouts must remember. */
@NullMarked
package dev.fleetwarden.hub.admission;

import org.jspecify.annotations.NullMarked;
