/** Keeping the rows that a write changes, and putting them back. The preview finds the rows. */
@NullMarked
package dev.sluice.adapter.sql.undo;

import org.jspecify.annotations.NullMarked;
