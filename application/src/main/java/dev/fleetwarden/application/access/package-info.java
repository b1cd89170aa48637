/** Who reaches a member through the gateway, and answers to who has access. */
@NullMarked
package dev.fleetwarden.application.access;

import org.jspecify.annotations.NullMarked;
