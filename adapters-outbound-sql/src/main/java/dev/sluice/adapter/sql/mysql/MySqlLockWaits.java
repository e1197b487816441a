package dev.sluice.adapter.sql.mysql;

import dev.sluice.adapter.sql.catalog.Measurements;
import dev.sluice.adapter.sql.catalog.Row;
import dev.sluice.domain.sql.dialect.Words;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;

/** Which session waits for which. InnoDB knows of row locks, and the performance schema may know of metadata locks. */
final class MySqlLockWaits {
    private static final String ROW_WAITS = """
            SELECT r.trx_mysql_thread_id, b.trx_mysql_thread_id FROM performance_schema.data_lock_waits w
            JOIN information_schema.INNODB_TRX r ON r.trx_id = w.REQUESTING_ENGINE_TRANSACTION_ID
            JOIN information_schema.INNODB_TRX b ON b.trx_id = w.BLOCKING_ENGINE_TRANSACTION_ID""";

    /** MariaDB numbers every transaction 0 until it writes. Where that leaves a doubt, the blocker is given as 0 too. */
    private static final String OLDER_ROW_WAITS = """
            SELECT r.trx_mysql_thread_id, IF(COUNT(DISTINCT b.trx_mysql_thread_id) = 1, MIN(b.trx_mysql_thread_id), 0)
            FROM information_schema.INNODB_LOCK_WAITS w
            JOIN information_schema.INNODB_TRX r ON r.trx_requested_lock_id = w.requested_lock_id
            JOIN information_schema.INNODB_TRX b ON b.trx_id = w.blocking_trx_id
              AND (b.trx_id <> 0 OR b.trx_rows_locked > 0 AND b.trx_requested_lock_id IS NULL)
            GROUP BY r.trx_mysql_thread_id, w.blocking_trx_id""";

    private static final String METADATA_LOCKS = """
            SELECT t.PROCESSLIST_ID, CONCAT_WS('/', l.OBJECT_TYPE, l.OBJECT_SCHEMA, l.OBJECT_NAME), l.LOCK_TYPE,
              l.LOCK_STATUS = 'GRANTED'
            FROM performance_schema.metadata_locks l JOIN performance_schema.threads t ON t.THREAD_ID = l.OWNER_THREAD_ID
            WHERE l.LOCK_STATUS IN ('GRANTED', 'PENDING') AND t.PROCESSLIST_ID IS NOT NULL""";

    /** The kinds that exclude one another, each pair once. EXCLUSIVE excludes all. */
    private static final Map<String, Set<String>> CONFLICTS = Map.of(
            "INTENTION_EXCLUSIVE", Words.of("SHARED"),
            "SHARED_UPGRADABLE", Words.of("SHARED_UPGRADABLE"),
            "SHARED_READ_ONLY", Words.of("SHARED_WRITE SHARED_WRITE_LOW_PRIO"),
            "SHARED_NO_WRITE", Words.of("SHARED_WRITE SHARED_WRITE_LOW_PRIO SHARED_UPGRADABLE SHARED_NO_WRITE"),
            "SHARED_NO_READ_WRITE",
                    Words.of("SHARED_READ SHARED_WRITE SHARED_WRITE_LOW_PRIO SHARED_UPGRADABLE"
                            + " SHARED_READ_ONLY SHARED_NO_WRITE SHARED_NO_READ_WRITE"));

    private final Map<String, Set<String>> blockers = new HashMap<>();

    private record Lock(String session, String object, String kind, boolean granted) {
        boolean conflictsWith(Lock other) {
            return !session.equals(other.session) && (excludes(other) || other.excludes(this));
        }

        private boolean excludes(Lock other) {
            return kind.equals("EXCLUSIVE")
                    || CONFLICTS.getOrDefault(kind, Set.of()).contains(other.kind);
        }
    }

    /** @param mariadb spares a query that would fail */
    MySqlLockWaits(Measurements sql, boolean mariadb) {
        List<Row> rowWaits = mariadb
                ? sql.rows(OLDER_ROW_WAITS)
                : Measurements.either(() -> sql.rows(ROW_WAITS), () -> sql.rows(OLDER_ROW_WAITS));
        rowWaits.forEach(row -> add(row.text(0), row.text(1)));
        // A wait that this cannot explain is still reported, as table_lock_wait.
        Measurements.<List<Row>>either(() -> sql.rows(METADATA_LOCKS), List::of).stream()
                .map(row -> new Lock(row.text(0), row.text(1), row.text(2), row.flag(3)))
                .collect(Collectors.groupingBy(Lock::object))
                .values()
                .forEach(this::addWaits);
    }

    Set<String> blockersOf(String session) {
        return blockers.getOrDefault(session, Set.of());
    }

    /** A request that no granted lock excludes is queued behind one that is pending, as a SELECT is behind an ALTER. */
    private void addWaits(List<Lock> onOneObject) {
        for (Lock wanted : onOneObject) {
            if (!wanted.granted()) {
                List<Lock> rivals =
                        onOneObject.stream().filter(wanted::conflictsWith).toList();
                boolean held = rivals.stream().anyMatch(Lock::granted);
                rivals.stream()
                        .filter(rival -> rival.granted() == held)
                        .forEach(rival -> add(wanted.session(), rival.session()));
            }
        }
    }

    private void add(String waiter, String blocker) {
        blockers.computeIfAbsent(waiter, _ -> new LinkedHashSet<>()).add(blocker);
    }
}
