/** Real servers for tests, and a harness that drives the built command. */
@NullMarked
package dev.sluice.testing;

import org.jspecify.annotations.NullMarked;
