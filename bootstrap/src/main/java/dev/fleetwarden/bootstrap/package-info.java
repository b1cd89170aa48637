/** Main, and the wiring of use cases to adapters. */
@NullMarked
package dev.fleetwarden.bootstrap;

import org.jspecify.annotations.NullMarked;
