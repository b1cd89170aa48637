/** Keeps each fleet's ledger of IDs, and has the members annotated from it. */
@NullMarked
package dev.fleetwarden.application.project;

import org.jspecify.annotations.NullMarked;
