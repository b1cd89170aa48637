/** The DNS server, and the watches that it answers from. */
@NullMarked
package dev.fleetwarden.dns;

import org.jspecify.annotations.NullMarked;
