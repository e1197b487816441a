/** MySQL and MariaDB, each on its own driver. */
@NullMarked
package dev.sluice.adapter.sql.mysql;

import org.jspecify.annotations.NullMarked;
