/** What the HTTP servers share: listening, and plain replies. */
@NullMarked
package dev.fleetwarden.web.http;

import org.jspecify.annotations.NullMarked;
