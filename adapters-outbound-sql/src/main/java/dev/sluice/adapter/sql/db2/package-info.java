/** Db2 for Linux, UNIX and Windows, on IBM's jcc driver. */
@NullMarked
package dev.sluice.adapter.sql.db2;

import org.jspecify.annotations.NullMarked;
