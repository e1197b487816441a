/** What an account may really do on each SQL engine, and the grants that would fit its connection. */
@NullMarked
package dev.sluice.adapter.sql.account;

import org.jspecify.annotations.NullMarked;
