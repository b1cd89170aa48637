/** Runs control planes through their life, on whichever platform provides them. */
@NullMarked
package dev.fleetwarden.application.controlplane;

import org.jspecify.annotations.NullMarked;
