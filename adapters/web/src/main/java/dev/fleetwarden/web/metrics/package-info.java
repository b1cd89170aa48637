/** Prometheus metrics. */
@NullMarked
package dev.fleetwarden.web.metrics;

import org.jspecify.annotations.NullMarked;
