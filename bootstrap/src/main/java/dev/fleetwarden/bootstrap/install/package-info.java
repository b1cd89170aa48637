/** The operator's manifests, made from the chart's own rights and defaults. */
@NullMarked
package dev.fleetwarden.bootstrap.install;

import org.jspecify.annotations.NullMarked;
