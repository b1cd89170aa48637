/** The ProjectPolicy kind. */
@NullMarked
package dev.fleetwarden.api.project;

import org.jspecify.annotations.NullMarked;
