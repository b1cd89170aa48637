/** The log's set-up and its lines. */
@NullMarked
package dev.fleetwarden.bootstrap.logging;

import org.jspecify.annotations.NullMarked;
