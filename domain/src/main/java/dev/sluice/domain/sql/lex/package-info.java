/** Cuts SQL into tokens as each engine would. */
@NullMarked
package dev.sluice.domain.sql.lex;

import org.jspecify.annotations.NullMarked;
