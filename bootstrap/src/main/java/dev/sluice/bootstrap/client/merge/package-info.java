/** Adds to the files of other programs, and keeps what a person has written there. */
@NullMarked
package dev.sluice.bootstrap.client.merge;

import org.jspecify.annotations.NullMarked;
