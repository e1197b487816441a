/** The command line. */
@NullMarked
package dev.sluice.bootstrap.command;

import org.jspecify.annotations.NullMarked;
