/** What all of our kinds share: conditions, selectors, and the CRDs themselves. */
@NullMarked
package dev.fleetwarden.api;

import org.jspecify.annotations.NullMarked;
