/** Reads a statement's structure from its tokens. Every token is accounted for, or the statement is refused. */
@NullMarked
package dev.sluice.domain.sql.read;

import org.jspecify.annotations.NullMarked;
