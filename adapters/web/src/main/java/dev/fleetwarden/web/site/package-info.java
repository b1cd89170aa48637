/** The HTTPS server behind {@code --public-url}. */
@NullMarked
package dev.fleetwarden.web.site;

import org.jspecify.annotations.NullMarked;
