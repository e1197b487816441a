/** Names of tables and columns, and the patterns that match them. */
@NullMarked
package dev.sluice.domain.name;

import org.jspecify.annotations.NullMarked;
