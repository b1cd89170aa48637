/** RBACCatalogs on the hub. */
@NullMarked
package dev.fleetwarden.hub.rbac;

import org.jspecify.annotations.NullMarked;
