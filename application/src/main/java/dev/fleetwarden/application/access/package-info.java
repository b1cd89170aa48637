/** Signing people in, and answering who has access. */
@NullMarked
package dev.fleetwarden.application.access;

import org.jspecify.annotations.NullMarked;
