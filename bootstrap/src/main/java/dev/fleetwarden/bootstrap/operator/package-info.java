/** The operator's and the agent's life, and the wiring of their use cases to adapters. */
@NullMarked
package dev.fleetwarden.bootstrap.operator;

import org.jspecify.annotations.NullMarked;
