/** The process's streams and environment, as commands see them. */
@NullMarked
package dev.sluice.bootstrap.terminal;

import org.jspecify.annotations.NullMarked;
