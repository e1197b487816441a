/** The entry point. */
@NullMarked
package dev.sluice.bootstrap;

import org.jspecify.annotations.NullMarked;
