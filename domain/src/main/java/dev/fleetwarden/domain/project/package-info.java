/** One pool of user IDs and SELinux labels for the namespaces of a whole fleet. */
@NullMarked
package dev.fleetwarden.domain.project;

import org.jspecify.annotations.NullMarked;
