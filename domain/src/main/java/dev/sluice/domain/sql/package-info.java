/** The SQL guard. */
@NullMarked
package dev.sluice.domain.sql;

import org.jspecify.annotations.NullMarked;
