/** Identity providers: an htpasswd file, and OpenID Connect. */
@NullMarked
package dev.fleetwarden.web.provider;

import org.jspecify.annotations.NullMarked;
