/** The ROSA kinds of Cluster API's AWS provider, under its groups and field names. */
@NullMarked
package dev.fleetwarden.api.controlplane.rosa;

import org.jspecify.annotations.NullMarked;
