/** The UserGroup kind. */
@NullMarked
package dev.fleetwarden.api.access;

import org.jspecify.annotations.NullMarked;
