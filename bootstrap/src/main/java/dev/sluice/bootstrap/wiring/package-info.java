/** Puts the adapters and the pipeline together, by hand. */
@NullMarked
package dev.sluice.bootstrap.wiring;

import org.jspecify.annotations.NullMarked;
