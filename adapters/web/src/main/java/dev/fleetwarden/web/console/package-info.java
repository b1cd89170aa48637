/** The console: its files, and the JSON that they show. */
@NullMarked
package dev.fleetwarden.web.console;

import org.jspecify.annotations.NullMarked;
