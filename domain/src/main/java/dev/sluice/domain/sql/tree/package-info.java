/** The structure of a statement, as far as permissions, table rules and masking need it. */
@NullMarked
package dev.sluice.domain.sql.tree;

import org.jspecify.annotations.NullMarked;
