/** ROSAControlPlane and ROSACluster, by Cluster API's contract. */
@NullMarked
package dev.fleetwarden.capi.controlplane;

import org.jspecify.annotations.NullMarked;
