/** The run from which the launcher makes its start-up cache. */
@NullMarked
package dev.fleetwarden.bootstrap.training;

import org.jspecify.annotations.NullMarked;
