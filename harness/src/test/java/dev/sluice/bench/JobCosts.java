package dev.sluice.bench;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.bench.Contender.Call;
import dev.sluice.testing.Await;
import dev.sluice.testing.Database;
import dev.sluice.testing.Server;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;

/** Whole jobs, as fixed calls that make no wrong turn. Each server uses its own tools where it has them, and else SQL. */
final class JobCosts {
    private static final String TOTAL = "SELECT sum(amount) FROM refunds";
    private static final String BLOCKERS = """
            SELECT w.pid AS waiting, w.query AS waiting_query, b.pid AS blocker, b.state, b.query, now() - b.xact_start AS age
            FROM pg_stat_activity w JOIN pg_stat_activity b ON b.pid = ANY (pg_blocking_pids(w.pid))""";
    private static final String COLUMNS = """
            SELECT table_name, column_name, data_type, is_nullable FROM information_schema.columns
            WHERE table_schema = 'public' ORDER BY 1, 2""";

    private record Step(Wire wire, Call call, String expected) {}

    private JobCosts() {}

    static void print(Path cache, Server postgres) throws Exception {
        Markdown.header("Job", "Server", "Calls", "Tokens", "Seconds");
        Database large = withTables(postgres.newDatabase(), Waits.scaled(2_000));
        large.execute("CREATE TABLE refunds AS SELECT n AS id, 7 AS amount FROM generate_series(1, 1001) n");
        try (Wire sluice = ready(Contender.sluice(cache, large));
                Wire dbHub = ready(Contender.dbHub(cache, large));
                Wire toolbox = ready(Contender.toolbox(cache, large))) {
            findAndAnswer(cache, sluice, dbHub, toolbox);
            findBlocker(cache, large, sluice, dbHub, toolbox);
        }
        compare(cache, withTables(postgres.newDatabase(), 100), withTables(postgres.newDatabase(), 100));
    }

    private static void findAndAnswer(Path cache, Wire sluice, Wire dbHub, Wire toolbox) throws IOException {
        String job = "Find a table among 2,000, and sum a column | ";
        run(
                cache,
                job + "Sluice",
                new Step(sluice, new Call("db_schema", Map.of("search", "refund")), "refunds"),
                new Step(sluice, new Call("db_schema", Map.of("target", "refunds")), "amount"),
                new Step(sluice, new Call("db_query", Map.of("query", TOTAL)), "7007"));
        run(
                cache,
                job + "DBHub",
                new Step(
                        dbHub,
                        new Call(
                                "search_objects",
                                Map.of("object_type", "table", "pattern", "%refund%", "detail_level", "full")),
                        "amount"),
                new Step(dbHub, Contender.executeSql(TOTAL), "7007"));
        run(
                cache,
                job + "Toolbox",
                new Step(toolbox, new Call("list_tables", Map.of("output_format", "simple")), "refunds"),
                new Step(toolbox, new Call("list_tables", Map.of("table_names", "refunds")), "amount"),
                new Step(toolbox, Contender.executeSql(TOTAL), "7007"));
    }

    private static void findBlocker(Path cache, Database database, Wire sluice, Wire dbHub, Wire toolbox)
            throws IOException, SQLException {
        String update = "UPDATE refunds SET amount = 8 WHERE id = 1";
        CompletableFuture<String> blocked;
        try (Connection holder = database.connect();
                Statement holding = holder.createStatement()) {
            holder.setAutoCommit(false);
            holding.execute(update);
            blocked = CompletableFuture.supplyAsync(() -> database.execute(update), Thread::startVirtualThread);
            Await.until(
                    "a wait of a second",
                    () -> database.execute(
                                    "SELECT count(*) FROM pg_locks WHERE NOT granted AND waitstart < now() - interval '1.2 s'")
                            .equals("1"));
            String pid = database.execute("SELECT pid FROM pg_stat_activity WHERE state = 'idle in transaction'");
            String job = "Find a blocker | ";
            run(cache, job + "Sluice", new Step(sluice, new Call("db_health", Map.of("topic", "activity")), pid));
            run(cache, job + "DBHub", new Step(dbHub, Contender.executeSql(BLOCKERS), pid));
            run(cache, job + "Toolbox", new Step(toolbox, Contender.executeSql(BLOCKERS), pid));
            holder.rollback();
        }
        var _ = blocked.join();
    }

    private static void compare(Path cache, Database one, Database other) throws IOException {
        other.execute("ALTER TABLE t7 ADD added_later text");
        String job = "Compare two schemas of 100 tables | ";
        String config = Contender.withoutTls(one, "one") + Contender.withoutTls(other, "other");
        try (Wire wire = new Wire(Contender.installed(cache, config).process())) {
            for (String connection : List.of("one", "other")) {
                wire.time(wire.call("db_query", Map.of("connection", connection, "query", "SELECT 7007")), "7007");
            }
            run(
                    cache,
                    job + "Sluice",
                    new Step(
                            wire,
                            new Call("db_schema", Map.of("connection", "one", "compare", "other")),
                            "added_later"));
        }
        compare(cache, job + "DBHub", Contender.dbHub(cache, one), Contender.dbHub(cache, other));
        compare(cache, job + "Toolbox", Contender.toolbox(cache, one), Contender.toolbox(cache, other));
    }

    private static void compare(Path cache, String label, Contender one, Contender other) throws IOException {
        try (Wire first = ready(one);
                Wire second = ready(other)) {
            Call columns = Contender.executeSql(COLUMNS);
            run(cache, label, new Step(first, columns, "t99"), new Step(second, columns, "added_later"));
        }
    }

    /** Runs the job once, as an agent would. The tokens are those of the arguments and the answers. */
    private static void run(Path cache, String label, Step... steps) throws IOException {
        StringBuilder text = new StringBuilder();
        double millis = 0;
        for (Step step : steps) {
            byte[] request = step.call.on(step.wire);
            long start = System.nanoTime();
            String reply = step.wire.exchange(request);
            millis += Wire.millisSince(start);
            assertThat(reply).doesNotContain("\"isError\":true").contains(step.expected);
            text.append(step.call.arguments()).append(Wire.text(reply));
        }
        System.out.printf(
                Locale.ROOT,
                "| %s | %d | %,.0f | %.3f |%n",
                label,
                steps.length,
                Peers.tokens(cache, text.toString()),
                millis / 1000);
    }

    /** Launched and logged in. */
    private static Wire ready(Contender contender) throws IOException {
        Wire wire = new Wire(contender.process().get());
        wire.time(contender.query().apply("SELECT 7007").on(wire), "7007");
        return wire;
    }

    private static Database withTables(Database database, int count) {
        database.execute(IntStream.range(0, count)
                .mapToObj(
                        "CREATE TABLE t%d (id int, name text, kind text, amount numeric, made date, a int, b int)"
                                ::formatted)
                .toArray(String[]::new));
        database.execute("ANALYZE");
        return database;
    }
}
