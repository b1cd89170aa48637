/** Main, and the wiring of commands to adapters. */
@NullMarked
package dev.fleetwarden.bootstrap;

import org.jspecify.annotations.NullMarked;
