/** Reads the audit trail back, one line at a time. */
@NullMarked
package dev.sluice.bootstrap.trail;

import org.jspecify.annotations.NullMarked;
