/** The bundles that are built in, as data. */
@NullMarked
package dev.fleetwarden.domain.admission.bundle;

import org.jspecify.annotations.NullMarked;
