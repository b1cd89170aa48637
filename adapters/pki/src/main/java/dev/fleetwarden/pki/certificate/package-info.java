/** Signing requests and client certificates, with Bouncy Castle. */
@NullMarked
package dev.fleetwarden.pki.certificate;

import org.jspecify.annotations.NullMarked;
