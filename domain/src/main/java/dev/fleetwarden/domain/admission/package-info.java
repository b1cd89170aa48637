/** Admission policies, their bindings and parameters, and the order in which a member gets them. */
@NullMarked
package dev.fleetwarden.domain.admission;

import org.jspecify.annotations.NullMarked;
