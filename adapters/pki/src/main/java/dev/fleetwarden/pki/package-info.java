/** Keys and their PEM forms. */
@NullMarked
package dev.fleetwarden.pki;

import org.jspecify.annotations.NullMarked;
