/** Reads and checks the configuration. */
@NullMarked
package dev.sluice.bootstrap.config;

import org.jspecify.annotations.NullMarked;
