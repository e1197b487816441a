package dev.sluice.adapter.sql.mysql;

import static dev.sluice.application.port.out.Check.Severity.CRITICAL;
import static dev.sluice.application.port.out.Check.Severity.WARNING;

import dev.sluice.adapter.sql.catalog.CommonChecks;
import dev.sluice.adapter.sql.catalog.Measurements;
import dev.sluice.adapter.sql.catalog.Row;
import dev.sluice.application.health.BlockingTree;
import dev.sluice.application.port.out.Check;
import dev.sluice.domain.failure.Code;
import dev.sluice.domain.guard.Topic;
import dev.sluice.domain.value.Fields;
import dev.sluice.domain.value.Trees;
import dev.sluice.domain.value.Value;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The health checks of sessions, statements and the server. A session belongs to the database that it has selected. */
final class MySqlServerChecks {
    static final String INSTRUMENTS = "performance_schema = ON, and SELECT on performance_schema.*";
    private static final String PROCESS = "the privilege PROCESS";

    // InnoDB gives its times in the system's zone.
    private static final String SESSIONS = """
            SELECT p.ID AS `session`, p.USER AS `user`, IF(p.COMMAND = 'Sleep', 'idle', p.STATE) AS state,
              TIMESTAMPDIFF(SECOND, t.trx_started, clock.now) AS transaction_seconds,
              IF(p.COMMAND = 'Sleep', p.TIME, NULL) AS idle_seconds, IF(p.COMMAND = 'Sleep', NULL, p.TIME) AS running_seconds,
              IF(p.STATE LIKE 'Waiting for %lock' OR p.STATE = 'Waiting for table flush', p.TIME,
                TIMESTAMPDIFF(SECOND, t.trx_wait_started, clock.now)) AS wait_seconds,
              LEFT(p.INFO, 10000) AS statement, CONCAT('KILL ', p.ID) AS fix
            FROM information_schema.PROCESSLIST p LEFT JOIN information_schema.INNODB_TRX t ON t.trx_mysql_thread_id = p.ID
            JOIN (SELECT CONVERT_TZ(NOW(), @@time_zone, 'SYSTEM') AS now) clock
            WHERE p.DB = ? AND p.ID <> CONNECTION_ID() AND p.USER NOT IN ('system user', 'event_scheduler')""";

    private static final String LAST_STATEMENTS = """
            SELECT t.PROCESSLIST_ID, s.SQL_TEXT FROM performance_schema.events_statements_current s
            JOIN performance_schema.threads t ON t.THREAD_ID = s.THREAD_ID
            WHERE t.PROCESSLIST_COMMAND = 'Sleep' AND s.SQL_TEXT IS NOT NULL""";

    private final Measurements sql;
    private final Supplier<List<String>> schemas;
    private final boolean mariadb;

    MySqlServerChecks(Measurements sql, Supplier<List<String>> schemas, boolean mariadb) {
        this.sql = sql;
        this.schemas = schemas;
        this.mariadb = mariadb;
    }

    /** With the performance schema off its tables are empty, which would look like health. */
    static void requireInstruments(Measurements sql) {
        if (!sql.holds("SELECT @@performance_schema").getAsBoolean()) {
            throw Code.DATABASE_ERROR.refusal("The performance schema is off.");
        }
    }

    List<Check> all() {
        return Stream.of(activity(), server(), slow()).flatMap(List::stream).toList();
    }

    private List<Check> activity() {
        String toSeeWaits = mariadb ? PROCESS : PROCESS + ", and SELECT on performance_schema.*";
        return List.of(
                CommonChecks.blocking().needs(toSeeWaits).measures(() -> BlockingTree.heads(withBlockers())),
                Check.of("table_lock_wait", Topic.ACTIVITY)
                        .by("wait_seconds")
                        .from(1, WARNING)
                        .from(10, CRITICAL)
                        .why(
                                "It waits for a whole table, and others queue behind it. The server does not say who holds the lock.")
                        .fix(
                                "KILL QUERY this session, or KILL the suspect: the oldest transaction from before the wait.")
                        .needs(toSeeWaits)
                        .measures(this::unexplainedWaits),
                CommonChecks.idleTransaction().needs(PROCESS).measures(this::busySessions),
                CommonChecks.longTransaction().needs(PROCESS).measures(() -> CommonChecks.notIdle(busySessions())),
                Check.of("sessions", Topic.ACTIVITY)
                        .by("transaction_seconds")
                        .needs(PROCESS)
                        .measures(this::busySessions));
    }

    private List<Check> server() {
        String toSeeReplication = mariadb ? "the privilege SLAVE MONITOR" : "the privilege REPLICATION CLIENT";
        return List.of(
                CommonChecks.connections().measures(() -> {
                    long used = Long.parseLong(sql.rows("SHOW GLOBAL STATUS LIKE 'Threads_connected'")
                            .getFirst()
                            .text(1));
                    long limit = Long.parseLong(
                            sql.rows("SELECT @@max_connections").getFirst().text(0));
                    return List.of(Check.share(used, limit));
                }),
                Check.of("replication_stopped")
                        .by("threads_stopped")
                        .from(1, CRITICAL)
                        .why("This replica does not follow its source, so its data grows ever older.")
                        .fix("Mend what the error's number names, and START REPLICA.")
                        .needs(toSeeReplication)
                        .measures(this::channels),
                Check.of("replication_lag")
                        .by("seconds_behind")
                        .from(60, WARNING)
                        .from(600, CRITICAL)
                        .why("This replica serves old data, and a failover to it would be slow.")
                        .fix("Look for large transactions and tables without a primary key, or apply in parallel.")
                        .needs(toSeeReplication)
                        .measures(this::channels));
    }

    private List<Check> slow() {
        return List.of(
                CommonChecks.slowStatement().needs(INSTRUMENTS).measures(() -> digests(3, "AVG_TIMER_WAIT")),
                Check.of("by_total_time", Topic.SLOW)
                        .by("total_ms")
                        .needs(INSTRUMENTS)
                        .measures(() -> digests(1, "SUM_TIMER_WAIT")),
                Check.of("by_mean_time", Topic.SLOW)
                        .by("mean_ms")
                        .needs(INSTRUMENTS)
                        .measures(() -> digests(1, "AVG_TIMER_WAIT")));
    }

    private List<Value.Obj> sessions() {
        // Without PROCESS the list has only our own sessions, and the join does not fail unless it has a row.
        var _ = sql.rows("SELECT COUNT(*) FROM information_schema.INNODB_TRX");
        return withLastStatements(sql.figuresForEach(SESSIONS, schemas.get()));
    }

    /** What an idle transaction ran last is the only clue to the code that left it open. */
    private List<Value.Obj> withLastStatements(List<Value.Obj> sessions) {
        Predicate<Value.Obj> leftOpen =
                session -> session.get("idle_seconds") != null && session.get("transaction_seconds") != null;
        if (sessions.stream().noneMatch(leftOpen)) {
            return sessions;
        }
        Map<String, Value> last = new HashMap<>();
        Measurements.<List<Row>>either(() -> sql.rows(LAST_STATEMENTS), List::of)
                .forEach(row -> last.put(row.text(0), Value.of(row.text(1))));
        return sessions.stream()
                .map(session -> leftOpen.test(session)
                        ? Trees.with(session, Check.STATEMENT, last.get(Trees.text(session, "session")))
                        : session)
                .toList();
    }

    private List<Value.Obj> busySessions() {
        return sessions().stream()
                .filter(session -> session.get("transaction_seconds") != null || session.get("running_seconds") != null)
                .toList();
    }

    private List<Value.Obj> withBlockers() {
        // The locks are read only if someone waits, since that holds up the server's own locking.
        if (sessions().stream().allMatch(session -> session.get("wait_seconds") == null)) {
            return List.of();
        }
        MySqlLockWaits waits = new MySqlLockWaits(sql, mariadb);
        return sessions().stream()
                .map(session -> {
                    Set<String> blockers = waits.blockersOf(Objects.requireNonNull(Trees.text(session, "session")));
                    return Trees.with(
                            session, "blocked_by", blockers.isEmpty() ? null : Value.of(String.join(",", blockers)));
                })
                .toList();
    }

    private List<Value.Obj> unexplainedWaits() {
        return withBlockers().stream()
                .filter(session -> session.get("wait_seconds") != null && session.get("blocked_by") == null)
                .map(waiter -> Trees.with(Trees.with(waiter, Check.FIX, null), "suspect", suspectFor(waiter)))
                .toList();
    }

    private @Nullable Value suspectFor(Value.Obj waiter) {
        return sessions().stream()
                .filter(other -> other.get("wait_seconds") == null && other.get("transaction_seconds") != null)
                .max(Comparator.comparingDouble(other -> Trees.number(other, "transaction_seconds")))
                .filter(oldest ->
                        Trees.number(oldest, "transaction_seconds") + 1 >= Trees.number(waiter, "wait_seconds"))
                .map(oldest -> oldest.get("session"))
                .orElse(null);
    }

    /** The text of a replication error quotes rows, so only its number is given. */
    private List<Value.Obj> channels() {
        List<Value.Obj> channels = mariadb
                ? sql.figures("SHOW ALL SLAVES STATUS")
                : Measurements.either(() -> sql.figures("SHOW REPLICA STATUS"), () -> sql.figures("SHOW SLAVE STATUS"));
        return channels.stream()
                .map(channel -> new Fields()
                        .put("channel", firstOf(channel, "Channel_Name", "Connection_name"))
                        .put(
                                "threads_stopped",
                                Stream.of("IO", "SQL")
                                        .map(thread -> firstOf(
                                                channel,
                                                "Replica_" + thread + "_Running",
                                                "Slave_" + thread + "_Running"))
                                        .filter(running -> !Value.of("Yes").equals(running))
                                        .count())
                        .put("receive_error", channel.get("Last_IO_Errno"))
                        .put("apply_error", channel.get("Last_SQL_Errno"))
                        .put("seconds_behind", lag(channel))
                        .build())
                .toList();
    }

    /** A replica that is delayed on purpose is not behind. */
    private static @Nullable Value lag(Value.Obj channel) {
        Value behind = firstOf(channel, "Seconds_Behind_Source", "Seconds_Behind_Master");
        return behind == null
                ? null
                : Value.of(Math.max(0, (long) (Trees.number(behind) - Trees.number(channel, "SQL_Delay"))));
    }

    private static @Nullable Value firstOf(Value.Obj row, String name, String olderName) {
        return row.get(name) == null ? row.get(olderName) : row.get(name);
    }

    /** A digest keeps no comment, so Sluice's own queries are known by what they read. Timers count picoseconds. */
    private List<Value.Obj> digests(int leastCalls, String order) {
        requireInstruments(sql);
        return sql.figuresForEach("""
                SELECT DIGEST_TEXT AS statement, COUNT_STAR AS calls, ROUND(SUM_TIMER_WAIT / 1000000000) AS total_ms,
                  ROUND(AVG_TIMER_WAIT / 1000000000, 2) AS mean_ms, SUM_ROWS_SENT + SUM_ROWS_AFFECTED AS `rows`,
                  SUM_ROWS_EXAMINED AS rows_examined
                FROM performance_schema.events_statements_summary_by_digest
                WHERE SCHEMA_NAME = ? AND COUNT_STAR >= %d AND DIGEST_TEXT NOT REGEXP '`(information|performance)_schema`'
                ORDER BY %s DESC LIMIT 50""".formatted(leastCalls, order), schemas.get());
    }
}
