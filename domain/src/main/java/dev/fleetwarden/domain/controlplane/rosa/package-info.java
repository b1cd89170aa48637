/** What a hosted OpenShift cluster on AWS is made of, and who may ask for one. */
@NullMarked
package dev.fleetwarden.domain.controlplane.rosa;

import org.jspecify.annotations.NullMarked;
