/** Loopback servers that speak just enough of each protocol to take its driver through a login and a read. */
@NullMarked
package dev.sluice.bootstrap.training.standin;

import org.jspecify.annotations.NullMarked;
