/** The list of our kinds. */
@NullMarked
package dev.fleetwarden.api.catalog;

import org.jspecify.annotations.NullMarked;
