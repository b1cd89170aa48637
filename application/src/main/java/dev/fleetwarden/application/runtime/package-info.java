/** How use cases are scheduled: queues, back-off, and the life cycle of long-running parts. */
@NullMarked
package dev.fleetwarden.application.runtime;

import org.jspecify.annotations.NullMarked;
