/** What the tests of control plane providers share. */
@NullMarked
package dev.fleetwarden.testkit.controlplane;

import org.jspecify.annotations.NullMarked;
