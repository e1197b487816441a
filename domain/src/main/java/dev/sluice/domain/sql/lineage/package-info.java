/** Follows masked columns through a statement. Where a name could mean several things, all of them count. */
@NullMarked
package dev.sluice.domain.sql.lineage;

import org.jspecify.annotations.NullMarked;
