/** What {@code doctor} and {@code verify} find out about a connection, and how they say it. */
@NullMarked
package dev.sluice.bootstrap.check;

import org.jspecify.annotations.NullMarked;
