package dev.sluice.it.sql;

import dev.sluice.testing.Backend;
import dev.sluice.testing.Database;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** What a test has to spell differently on each engine. */
final class SqlDialects {
    private SqlDialects() {}

    /** Makes items(id, label), with ids from 1 to 1,000. */
    static Database withItems(Backend backend) {
        Database db = backend.newDatabase();
        db.execute(
                "CREATE TABLE items (id INTEGER NOT NULL PRIMARY KEY, label VARCHAR(40))",
                IntStream.rangeClosed(1, 1000)
                        .mapToObj(id -> "(" + id + ", 'item " + id + "')")
                        .collect(Collectors.joining(", ", "INSERT INTO items VALUES ", "")));
        return db;
    }

    /** A read that takes hours, and that {@link #running} finds by its alias. */
    static String endless(String alias) {
        return "SELECT max(a.id + b.id + c.id + d.id) AS " + alias + " FROM items a, items b, items c, items d";
    }

    static boolean running(Backend backend, Database db, String alias) {
        String like = " LIKE concat('%AS ', '" + alias + "%')";
        return !db.execute(
                                switch (backend) {
                                    case POSTGRESQL, PGBOUNCER ->
                                        "SELECT 1 FROM pg_stat_activity WHERE state <> 'idle' AND query" + like;
                                    case MYSQL, MARIADB ->
                                        "SELECT 1 FROM information_schema.PROCESSLIST WHERE INFO" + like;
                                    case DB2 -> "SELECT 1 FROM SYSIBMADM.MON_CURRENT_SQL WHERE STMT_TEXT" + like;
                                    // A running read would keep this waiting.
                                    default -> "BEGIN EXCLUSIVE; ROLLBACK";
                                })
                        .isEmpty()
                && backend != Backend.SQLITE;
    }

    static String config(Database db, String name, String urlOptions, String... access) {
        return db.config(name, "dev", access).replace(db.url(), db.url() + urlOptions);
    }
}
