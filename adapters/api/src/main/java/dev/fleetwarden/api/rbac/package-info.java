/** The RBACCatalog kind. */
@NullMarked
package dev.fleetwarden.api.rbac;

import org.jspecify.annotations.NullMarked;
