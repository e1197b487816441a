/** A configured connection: where it leads, and what a caller may do there. */
@NullMarked
package dev.sluice.domain.connection;

import org.jspecify.annotations.NullMarked;
