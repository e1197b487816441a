/** PostgreSQL, on pgjdbc's protocol layer. */
@NullMarked
package dev.sluice.adapter.sql.postgres;

import org.jspecify.annotations.NullMarked;
