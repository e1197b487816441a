package dev.sluice.adapter.sql.postgres;

import static dev.sluice.application.port.out.Check.Severity.CRITICAL;
import static dev.sluice.application.port.out.Check.Severity.NOTICE;
import static dev.sluice.application.port.out.Check.Severity.WARNING;

import dev.sluice.adapter.sql.catalog.CommonChecks;
import dev.sluice.adapter.sql.catalog.Measurements;
import dev.sluice.adapter.sql.catalog.Row;
import dev.sluice.application.health.BlockingTree;
import dev.sluice.application.port.out.Check;
import dev.sluice.domain.failure.Code;
import dev.sluice.domain.guard.Topic;
import dev.sluice.domain.value.Value;
import java.util.List;
import java.util.function.BooleanSupplier;
import java.util.stream.Stream;

/** The health checks of sessions, statements and the server. Other databases' sessions are only ever counted. */
final class PostgresServerChecks {
    private static final String READ_STATS = "the role pg_read_all_stats";
    private static final String STATEMENTS =
            "pg_stat_statements in shared_preload_libraries, CREATE EXTENSION pg_stat_statements, and " + READ_STATS;

    /** Only a client has a user: the server's own workers are not ours to end. */
    private static final String SESSION = """
            a.pid AS session, a.usename AS user, a.application_name AS application, a.state,
            floor(extract(epoch FROM now() - a.xact_start)) AS transaction_seconds,
            CASE WHEN a.state LIKE 'idle in%' THEN floor(extract(epoch FROM now() - a.state_change)) END AS idle_seconds,
            NULLIF(a.query, '<insufficient privilege>') AS statement,
            CASE WHEN a.usename IS NOT NULL THEN 'SELECT pg_terminate_backend(' || a.pid || ')' END AS fix""";

    private static final String SESSIONS = "SELECT " + SESSION + """
            , CASE WHEN a.state = 'active' THEN a.wait_event END AS waits_for
            FROM pg_catalog.pg_stat_activity a WHERE a.datname = current_database() AND a.pid <> pg_backend_pid()
              AND a.backend_type = 'client backend' AND a.xact_start IS NOT NULL""";

    // Through JSON, since waitstart came with version 14.
    private static final String WAITS = """
            WITH waits AS (
              SELECT l.pid, pg_blocking_pids(l.pid) AS blockers, min((to_jsonb(l) ->> 'waitstart')::timestamptz) AS since
              FROM pg_catalog.pg_locks l WHERE NOT l.granted GROUP BY l.pid)
            SELECT\s""" + SESSION + """
            , array_to_string(w.blockers, ',') AS blocked_by, CASE WHEN w.pid IS NOT NULL
              THEN floor(extract(epoch FROM now() - COALESCE(w.since, a.query_start))) END AS wait_seconds
            FROM pg_catalog.pg_stat_activity a LEFT JOIN waits w ON w.pid = a.pid
            WHERE a.datname = current_database() AND (w.pid IS NOT NULL OR a.pid IN (SELECT unnest(blockers) FROM waits))
            ORDER BY w.since""";

    private static final String WAL_END =
            "CASE WHEN pg_is_in_recovery() THEN pg_last_wal_replay_lsn() ELSE pg_current_wal_lsn() END";

    private final Measurements sql;
    private final BooleanSupplier readsStats;

    PostgresServerChecks(Measurements sql) {
        this.sql = sql;
        this.readsStats = sql.holds("SELECT pg_has_role('pg_read_all_stats', 'USAGE')");
    }

    List<Check> all() {
        return Stream.of(activity(), server(), replication(), slow())
                .flatMap(List::stream)
                .toList();
    }

    private List<Check> activity() {
        return List.of(
                ofAllUsers(CommonChecks.blocking()).measures(() -> BlockingTree.heads(sql.figures(WAITS))),
                ofAllUsers(CommonChecks.idleTransaction()).measures(sql.of(SESSIONS)),
                ofAllUsers(CommonChecks.longTransaction()).measures(() -> CommonChecks.notIdle(sql.figures(SESSIONS))),
                Check.of("prepared_transaction", Topic.ACTIVITY)
                        .by("seconds")
                        .from(60, WARNING)
                        .why("No session owns it, so it keeps its locks and holds back vacuum even across restarts.")
                        .fix("Find its gid in pg_prepared_xacts, then COMMIT PREPARED or ROLLBACK PREPARED.")
                        .measures(sql.of("""
                                SELECT transaction, owner AS user, floor(extract(epoch FROM now() - prepared)) AS seconds
                                FROM pg_catalog.pg_prepared_xacts WHERE database = current_database()""")),
                ofAllUsers(Check.of("sessions", Topic.ACTIVITY).by("transaction_seconds"))
                        .measures(sql.of(SESSIONS)));
    }

    private List<Check> server() {
        return List.of(
                CommonChecks.connections().measures(sql.of("""
                        SELECT used, most AS limit, 100 * used / most AS used_percent
                        FROM (SELECT count(*) AS used, current_setting('max_connections')::int
                            - current_setting('superuser_reserved_connections')::int AS most
                          FROM pg_catalog.pg_stat_activity WHERE datid IS NOT NULL AND usesysid IS NOT NULL
                            AND COALESCE(backend_type, 'client backend') = 'client backend') counts""")),
                // The oldest database stops all of them, so this is measured whatever is closed.
                Check.of("wraparound")
                        .by("used_percent")
                        .from(50, WARNING)
                        .from(75, CRITICAL)
                        .why("When transaction ids run out, the whole server stops taking writes.")
                        .fix(
                                "End old transactions, drop unused replication slots, and VACUUM the database with the oldest datfrozenxid.")
                        .measures(sql.of("""
                                SELECT CASE WHEN datname = current_database() THEN 'this one' ELSE 'another' END AS database,
                                  oldest AS age, oldest / 21474836 AS used_percent
                                FROM pg_catalog.pg_database, GREATEST(age(datfrozenxid), mxid_age(datminmxid)) oldest
                                ORDER BY oldest DESC LIMIT 1""")));
    }

    private List<Check> replication() {
        return List.of(
                ofAllUsers(Check.of("replication_lag"))
                        .by("bytes_behind")
                        .from(64 << 20, WARNING)
                        .from(1 << 30, CRITICAL)
                        .why("The replica serves old data, and a failover would be slow or lose writes.")
                        .fix("Look at the replica's load and network, and for long queries there that hold up replay.")
                        .measures(sql.of("""
                                SELECT application_name AS replica, state,
                                  %s - COALESCE(replay_lsn, flush_lsn, sent_lsn) AS bytes_behind
                                FROM pg_catalog.pg_stat_replication WHERE state <> 'backup'
                                UNION ALL SELECT 'this server', 'replaying', pg_last_wal_receive_lsn() - pg_last_wal_replay_lsn()
                                WHERE pg_is_in_recovery()""".formatted(WAL_END))),
                // Aurora's replicas share storage, and have no receiver.
                Check.of("replication_stopped")
                        .always(CRITICAL)
                        .why("This replica receives nothing, so its data grows ever older.")
                        .fix("Check primary_conninfo and the primary. The replica's log gives the cause.")
                        .measures(sql.of("""
                                SELECT 'not running' AS receiver,
                                  floor(extract(epoch FROM now() - pg_last_xact_replay_timestamp())) AS seconds_since_replay
                                WHERE CASE WHEN pg_is_in_recovery() AND to_regproc('aurora_version') IS NULL
                                  THEN NOT EXISTS (SELECT FROM pg_catalog.pg_stat_get_wal_receiver() WHERE pid IS NOT NULL) END""")),
                Check.of("inactive_slot")
                        .by("retained_bytes")
                        .from(16 << 20, NOTICE)
                        .from(1 << 30, WARNING)
                        .from(10L << 30, CRITICAL)
                        .why(
                                "Nobody reads it, so WAL piles up until the disk is full. Drop it if its reader is gone for good.")
                        .measures(sql.of("""
                                SELECT slot_name AS slot, %s - restart_lsn AS retained_bytes,
                                  'SELECT pg_drop_replication_slot(' || quote_literal(slot_name) || ')' AS fix
                                FROM pg_catalog.pg_replication_slots WHERE NOT active""".formatted(WAL_END))));
    }

    private List<Check> slow() {
        return List.of(
                ofStatements(CommonChecks.slowStatement()).measures(() -> statements("calls >= 3", "mean")),
                ofStatements(Check.of("by_total_time", Topic.SLOW).by("total_ms"))
                        .measures(() -> statements("true", "total")),
                ofStatements(Check.of("by_mean_time", Topic.SLOW).by("mean_ms"))
                        .measures(() -> statements("true", "mean")));
    }

    /** The extension may be in any schema, and a table elsewhere may have its view's name. */
    private List<Value.Obj> statements(String condition, String order) {
        Row extension = sql.rows("""
                SELECT e.extnamespace::regnamespace, CASE WHEN string_to_array(e.extversion, '.')::int[] < '{1,8}'
                  THEN 'time' ELSE 'exec_time' END
                FROM pg_catalog.pg_extension e WHERE e.extname = 'pg_stat_statements'""").stream()
                .findFirst()
                .orElseThrow(() -> Code.DATABASE_ERROR.refusal("pg_stat_statements is not installed."));
        return sql.figures("""
                SELECT left(query, 10000) AS statement, calls, round(total_%2$s::numeric) AS total_ms,
                  round(mean_%2$s::numeric, 2) AS mean_ms, rows
                FROM %1$s.pg_stat_statements
                WHERE dbid = (SELECT oid FROM pg_catalog.pg_database WHERE datname = current_database())
                  AND queryid IS NOT NULL AND strpos(query, '%5$s') = 0 AND %3$s
                ORDER BY %4$s_%2$s DESC LIMIT 50""".formatted(extension.text(0), extension.text(1), condition, order, Measurements.MARK));
    }

    private Check.Builder ofAllUsers(Check.Builder check) {
        return check.needs(READ_STATS).seesAllIf(readsStats);
    }

    private Check.Builder ofStatements(Check.Builder check) {
        return check.needs(STATEMENTS).seesAllIf(readsStats);
    }
}
