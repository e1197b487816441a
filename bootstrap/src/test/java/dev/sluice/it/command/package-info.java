/** The commands that a person runs, through the built command. */
@NullMarked
package dev.sluice.it.command;

import org.jspecify.annotations.NullMarked;
