/** Watches Cluster API's Clusters, and keeps a MemberCluster for each. */
@NullMarked
package dev.fleetwarden.capi.discovery;

import org.jspecify.annotations.NullMarked;
