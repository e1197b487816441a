/** What the store asks of a vendor, and the JDBC that vendors share. */
@NullMarked
package dev.sluice.adapter.sql.session;

import org.jspecify.annotations.NullMarked;
