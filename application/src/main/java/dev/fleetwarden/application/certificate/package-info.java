/** Renews certificates and tokens, and approves the requests of Karmada's agents. */
@NullMarked
package dev.fleetwarden.application.certificate;

import org.jspecify.annotations.NullMarked;
