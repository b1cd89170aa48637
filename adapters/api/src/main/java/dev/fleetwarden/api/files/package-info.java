/** Reads manifest files as people save them, and names the file and line of each mistake. */
@NullMarked
package dev.fleetwarden.api.files;

import org.jspecify.annotations.NullMarked;
