/** Enrols clusters under an identity of the fleet's own, and lets them go again. */
@NullMarked
package dev.fleetwarden.application.certificate.join;

import org.jspecify.annotations.NullMarked;
