/** ROSA clusters, through OpenShift Cluster Manager. */
@NullMarked
package dev.fleetwarden.ocm.controlplane;

import org.jspecify.annotations.NullMarked;
