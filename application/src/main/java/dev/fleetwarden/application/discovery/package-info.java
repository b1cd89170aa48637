/** Enrols the clusters that another system manages. */
@NullMarked
package dev.fleetwarden.application.discovery;

import org.jspecify.annotations.NullMarked;
