/** Signing people in and out, and asking their provider again. */
@NullMarked
package dev.fleetwarden.application.access.signin;

import org.jspecify.annotations.NullMarked;
