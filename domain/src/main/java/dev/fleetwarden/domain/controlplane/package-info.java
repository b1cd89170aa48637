/** The life of a control plane, in words that every platform shares. */
@NullMarked
package dev.fleetwarden.domain.controlplane;

import org.jspecify.annotations.NullMarked;
