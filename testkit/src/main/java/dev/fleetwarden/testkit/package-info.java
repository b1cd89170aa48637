/** Real API servers, a faulty network and shared data, for tests. */
@NullMarked
package dev.fleetwarden.testkit;

import org.jspecify.annotations.NullMarked;
