/** Reads the definitions of views and generated columns, and says which columns each is made from. It knows no policy. */
@NullMarked
package dev.sluice.domain.sql.derived;

import org.jspecify.annotations.NullMarked;
