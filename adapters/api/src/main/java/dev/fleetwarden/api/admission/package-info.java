/** The AdmissionPolicySet kind, and its way into the domain. */
@NullMarked
package dev.fleetwarden.api.admission;

import org.jspecify.annotations.NullMarked;
