/** Who has access: the catalog, and Kubernetes' roles and bindings as values. */
@NullMarked
package dev.fleetwarden.domain.rbac;

import org.jspecify.annotations.NullMarked;
