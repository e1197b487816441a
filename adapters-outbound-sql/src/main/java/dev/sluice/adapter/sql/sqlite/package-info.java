/** SQLite, on sqlite-jdbc. */
@NullMarked
package dev.sluice.adapter.sql.sqlite;

import org.jspecify.annotations.NullMarked;
