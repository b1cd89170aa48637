/** ProjectPolicy at the hub, and the ConfigMaps that hold each fleet's ledger. */
@NullMarked
package dev.fleetwarden.hub.project;

import org.jspecify.annotations.NullMarked;
