package dev.sluice.adapter.sql.mysql;

import dev.sluice.adapter.sql.catalog.Row;
import dev.sluice.adapter.sql.session.Inquiry;
import dev.sluice.domain.failure.Code;
import dev.sluice.domain.sql.SqlText;
import java.time.Duration;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.locks.LockSupport;

/**
 * InnoDB's own count of the rows that a transaction has changed, which is the only one with all cascades in it. A row
 * whose primary key changes counts twice. Reading it takes the PROCESS privilege.
 */
final class InnoDbTransaction {
    /** The table is a copy, which the server renews only if nobody has read it for a tenth of a second. */
    private static final Duration RENEWAL = Duration.ofMillis(110);

    private static final int TRIES = 10;

    private InnoDbTransaction() {}

    /** The copy is fresh if it shows this very query as the one that the transaction runs. */
    static long rowsChanged(Inquiry inquiry) {
        for (int tried = 0; tried < TRIES; tried++) {
            List<Row> own = inquiry.rows(SqlText.of("SELECT trx_rows_modified FROM information_schema.INNODB_TRX"
                    + " WHERE trx_mysql_thread_id = CONNECTION_ID() AND trx_query LIKE '%" + UUID.randomUUID() + "%'"));
            if (!own.isEmpty()) {
                return Long.parseLong(own.getFirst().text(0));
            }
            LockSupport.parkNanos(RENEWAL.toNanos() * (1 + tried % 2));
        }
        throw Code.UNAVAILABLE.refusal("The rows that foreign keys took along could not be counted, because another"
                + " client keeps reading INNODB_TRX. Nothing was changed. Try again.");
    }
}
