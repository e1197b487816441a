/** One JDBC store for every SQL engine. */
@NullMarked
package dev.sluice.adapter.sql;

import org.jspecify.annotations.NullMarked;
