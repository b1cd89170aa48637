/**
 * The one engine that carries plans out. Its unit of work is one member, with a queue of its own.
 */
@NullMarked
package dev.fleetwarden.application.delivery;

import org.jspecify.annotations.NullMarked;
