package dev.sluice.it.maintain;

import static dev.sluice.testing.Backend.MARIADB;
import static dev.sluice.testing.Backend.MONGODB;
import static dev.sluice.testing.Backend.MYSQL;
import static dev.sluice.testing.Backend.POSTGRESQL;
import static dev.sluice.testing.Backend.REDIS;
import static dev.sluice.testing.Backend.SQLITE;
import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sluice.testing.Answer;
import dev.sluice.testing.Await;
import dev.sluice.testing.Backend;
import dev.sluice.testing.Database;
import dev.sluice.testing.Server;
import dev.sluice.testing.Session;
import dev.sluice.testing.Sluice;
import io.lettuce.core.ClientOptions;
import io.lettuce.core.RedisClient;
import io.lettuce.core.RedisException;
import io.lettuce.core.api.sync.RedisCommands;
import io.modelcontextprotocol.spec.McpSchema.ElicitResult;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.EnumMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import tools.jackson.databind.JsonNode;

/** The {@code maintain} permission. Every session that is stopped here is one that the test has opened. */
class MaintainIT {
    private static final String SECRET = "hunter2-planted";
    private static final Map<Backend, Database> DATABASES = new EnumMap<>(Backend.class);
    private static final List<String> PROMPTS = new CopyOnWriteArrayList<>();
    private static volatile Runnable whileDeciding = () -> {};
    private static Server restartable;
    private static Session session;

    @BeforeAll
    static void start() {
        StringBuilder config = new StringBuilder();
        for (Backend backend : List.of(POSTGRESQL, MYSQL, MARIADB, SQLITE, REDIS, MONGODB)) {
            Database db = backend.newDatabase();
            DATABASES.put(backend, db);
            if (backend != REDIS && backend != MONGODB) {
                db.execute(
                        "CREATE TABLE orders (id int PRIMARY KEY, note varchar(40))",
                        "CREATE TABLE ledger (id int)",
                        "INSERT INTO orders VALUES (1, 'new')");
            }
            config.append(db.config(name(backend, "prod"), "prod", "read", "maintain"))
                    .append(db.config(name(backend, "dev"), "dev", "read", "maintain"))
                    .append("table_access = { ledger = [\"read\"] }\n")
                    .append(db.config(name(backend, "without"), "dev", "read", "update", "delete", "ddl"));
        }
        Database postgres = DATABASES.get(POSTGRESQL);
        String stranger = "stranger_" + postgres.name();
        postgres.execute(
                "CREATE ROLE " + stranger + " LOGIN PASSWORD '" + Server.PASSWORD + "'",
                "GRANT SELECT ON orders TO " + stranger);
        config.append(
                postgres.config("stranger", "dev", "read", "maintain").replace(Server.USER + "@", stranger + "@"));
        restartable = REDIS.start();
        config.append(restartable.database("0").config("restartable", "prod", "read", "maintain"));
        session = Sluice.with(config.toString())
                .onElicitation(form -> {
                    PROMPTS.add(form.message());
                    whileDeciding.run();
                    return ElicitResult.builder(ElicitResult.Action.ACCEPT)
                            .content(Map.of("approve", true))
                            .build();
                })
                .serve();
    }

    @BeforeEach
    void forget() {
        PROMPTS.clear();
        whileDeciding = () -> {};
    }

    @AfterAll
    static void stop() {
        assertThat(session.traces()).doesNotContain(SECRET);
        session.close();
        restartable.close();
    }

    @ParameterizedTest
    @EnumSource(names = {"POSTGRESQL", "MYSQL", "MARIADB"})
    void aBlockedApplicationIsFreedInTwoCallsAndOneApproval(Backend backend) throws Exception {
        Database db = DATABASES.get(backend);
        try (Connection blocker = db.connect()) {
            String id = idOf(backend, blocker);
            run(blocker, "BEGIN", "UPDATE orders SET note = '" + SECRET + "'");
            CompletableFuture<String> application = meanwhile(() -> db.execute("UPDATE orders SET note = 'paid'"));
            write(backend, "without", ending(backend, id)).refused("permission_denied");
            assertThat(write(backend, "prod", ending(backend, id), "dry_run", true)
                            .text())
                    .contains("\"change\":\"end\"", "transaction_age_s")
                    .doesNotContain(SECRET);
            assertThat(application).isNotDone();

            Supplier<Answer> health = () -> session.call("db_health", "connection", name(backend, "prod"));
            Await.until("the wait to last", () -> health.get().text().contains("\"check\":\"blocking\""));

            Answer found = health.get();
            Answer ended =
                    write(backend, "prod", found.json().at("/findings/0/fix").asString());

            assertThat(found.text()).doesNotContain(SECRET);
            assertThat(ended.json("affected")).isEqualTo("1");

            application.get(30, SECONDS);
            assertThat(db.execute("SELECT note FROM orders")).isEqualTo("paid");
            assertThat(PROMPTS).hasSize(1);
            List<String> lines = PROMPTS.getFirst().lines().toList();
            assertThat(lines.getFirst()).startsWith("PRODUCTION").contains("end session " + id, "transaction open for");
            assertThat(lines.get(1)).startsWith("  | " + Server.USER + ": idle").doesNotContain(SECRET);
            // MariaDB forgets an idle session's statement unless its performance schema is on.
            if (backend != MARIADB) {
                assertThat(lines.get(1)).endsWith("UPDATE orders SET note = ?");
            }
            assertThat(lines.get(2)).startsWith("Cannot be undone");
            assertThat(session.audit().getLast().get("session").asString()).isEqualTo(id);
        }
    }

    @ParameterizedTest
    @EnumSource(names = {"POSTGRESQL", "MYSQL", "MARIADB"})
    void cancellingStopsTheStatementAndKeepsTheSession(Backend backend) throws Exception {
        Database db = DATABASES.get(backend);
        try (Connection blocker = db.connect();
                Connection waiter = db.connect()) {
            String id = idOf(backend, waiter);
            String cancel = backend == POSTGRESQL ? "SELECT pg_cancel_backend($1)" : "KILL QUERY ?";
            Supplier<Answer> call = () -> write(backend, "dev", cancel, "params", List.of(id));
            assertThat(call.get().refused("database_error")).contains("running nothing");
            run(blocker, "BEGIN", "UPDATE orders SET note = 'held'");
            CompletableFuture<String> waiting = meanwhile(() -> run(waiter, "UPDATE orders SET note = 'late'"));

            Await.until("the statement to be cancelled", () -> !call.get().isError());

            assertThatThrownBy(() -> waiting.get(30, SECONDS)).hasMessageMatching("(?s).*(canceling|interrupted).*");
            assertThat(idOf(backend, waiter)).isEqualTo(id);
            assertThat(PROMPTS).isEmpty();
        }
    }

    @ParameterizedTest
    @EnumSource(names = {"POSTGRESQL", "MYSQL", "MARIADB"})
    void aSessionOfAnotherDatabaseIsLeftAlone(Backend backend) throws SQLException {
        Database other = backend.newDatabase();
        try (Connection neighbour = other.connect()) {
            String id = idOf(backend, neighbour);
            write(backend, "prod", ending(backend, id)).refused("permission_denied");
            write(backend, "dev", ending(backend, id), "schema", backend == POSTGRESQL ? "public" : other.name())
                    .refused("permission_denied");
            assertThat(PROMPTS).isEmpty();
            assertThat(idOf(backend, neighbour)).isEqualTo(id);
        }
    }

    @ParameterizedTest
    @EnumSource(names = {"MYSQL", "MARIADB"})
    void aSessionOfNoDatabaseNeedsApprovalOnAnyEnv(Backend backend) throws SQLException {
        Database gone = backend.newDatabase();
        try (Connection nowhere = gone.connect()) {
            run(nowhere, "DROP DATABASE " + gone.name());
            String id = idOf(backend, nowhere);

            assertThat(write(backend, "dev", "KILL " + id).json("affected")).isEqualTo("1");

            assertThat(PROMPTS).singleElement().asString().startsWith("dev ").contains("does not tell which database");
            Await.until("the session to end", () -> !nowhere.isValid(5));
        }
    }

    @ParameterizedTest
    @EnumSource(names = {"POSTGRESQL", "MYSQL"})
    void anApprovalLapsesWithTheTransactionThatWasShown(Backend backend) throws SQLException {
        try (Connection pooled = DATABASES.get(backend).connect()) {
            String id = idOf(backend, pooled);
            run(pooled, "BEGIN", "UPDATE orders SET note = 'first'");
            Await.until(
                    "the transaction to last",
                    () -> write(backend, "prod", ending(backend, id), "dry_run", true)
                                    .json()
                                    .at("/session/transaction_age_s")
                                    .asInt(0)
                            > 0);
            // InnoDB renews its list of transactions only after a tenth of a second in which nobody has read it.
            whileDeciding = () -> run(
                    pooled,
                    "COMMIT",
                    "BEGIN",
                    "UPDATE orders SET note = 'second'",
                    backend == POSTGRESQL ? "SELECT 1" : "DO SLEEP(0.3)");

            write(backend, "prod", ending(backend, id)).refused("rows_changed");

            assertThat(idOf(backend, pooled)).isEqualTo(id);
        }
    }

    @ParameterizedTest
    @EnumSource(names = {"POSTGRESQL", "MYSQL", "MARIADB"})
    void upkeepRunsOnTheTablesThatAllowIt(Backend backend) {
        String verb = backend == POSTGRESQL ? "VACUUM (ANALYZE) " : "OPTIMIZE TABLE ";
        Answer done = write(backend, "prod", verb + "orders");

        assertThat(done.json("affected")).isEqualTo("0");
        assertThat(PROMPTS).singleElement().asString().contains("maintain orders", "cannot be undone");
        if (backend == POSTGRESQL) {
            assertThat(DATABASES.get(backend).execute("SELECT pg_stat_get_vacuum_count('orders'::regclass)"))
                    .isEqualTo("1");
            write(backend, "dev", "VACUUM").refused("table_denied");
            assertThat(session.call("db_write", "connection", "stranger", "query", "VACUUM orders")
                            .refused("database_error"))
                    .contains("may not vacuum");
        } else {
            assertThat(done.json("report")).contains("\"message\":\"OK\"");
            assertThat(write(backend, "dev", "CHECK TABLE orders QUICK").json("report"))
                    .contains("\"message\":\"OK\"");
        }
        write(backend, "dev", verb + "ledger").refused("permission_denied");
        write(backend, "dev", verb + "ordrs").refused("database_error");
        write(backend, "without", verb + "orders").refused("permission_denied");
    }

    @Test
    void vacuumShrinksASqliteFileAndADryRunDoesNot() {
        Database db = DATABASES.get(SQLITE);
        db.execute("CREATE TABLE bulk AS SELECT zeroblob(200000) AS b", "DROP TABLE bulk");
        write(SQLITE, "prod", "VACUUM", "dry_run", true).json();
        assertThat(db.execute("PRAGMA freelist_count")).isNotEqualTo("0");

        write(SQLITE, "prod", "VACUUM").json();

        assertThat(db.execute("PRAGMA freelist_count")).isEqualTo("0");
    }

    @Test
    void aRedisClientIsEndedOnlyWhileItIsInTheConnectionsDatabase() {
        Database db = DATABASES.get(REDIS);
        try (RedisClient client = RedisClient.create(db.url())) {
            client.setOptions(ClientOptions.builder().autoReconnect(false).build());
            RedisCommands<String, String> worker = client.connect().sync();
            String kill = "CLIENT KILL ID " + worker.clientId();
            write(REDIS, "without", kill).refused("permission_denied");
            whileDeciding =
                    () -> worker.select(Integer.parseInt(REDIS.newDatabase().name()));
            assertThat(write(REDIS, "prod", kill).refused("permission_denied")).contains("another database");
            worker.select(Integer.parseInt(db.name()));
            worker.get(SECRET);
            whileDeciding = () -> {};

            assertThat(write(REDIS, "prod", kill).json("affected")).isEqualTo("1");

            assertThat(PROMPTS.getLast())
                    .contains(" s old", ": GET", "Cannot be undone")
                    .doesNotContain(SECRET);
            assertThatThrownBy(worker::ping).isInstanceOf(RedisException.class);
            assertThat(write(REDIS, "dev", kill).refused("database_error")).contains("sees no session");
        }
    }

    @Test
    void anApprovalDoesNotPassToAnotherSessionWithTheSameId() {
        try (RedisClient client = RedisClient.create(restartable.database("0").url())) {
            client.setOptions(ClientOptions.builder().autoReconnect(false).build());
            // The id is high enough to come round again after the restart, whoever connects first.
            Supplier<RedisCommands<String, String>> thirtieth =
                    () -> Stream.generate(() -> client.connect().sync())
                            .limit(30)
                            .filter(worker -> worker.clientId() == 30)
                            .findFirst()
                            .orElseThrow();
            var _ = thirtieth.get();
            AtomicReference<RedisCommands<String, String>> newcomer = new AtomicReference<>();
            whileDeciding = () -> {
                restartable.restart();
                newcomer.set(thirtieth.get());
            };

            session.call("db_write_prod", "connection", "restartable", "query", "CLIENT KILL ID 30")
                    .refused("rows_changed");

            assertThat(newcomer.get().ping()).isEqualTo("PONG");
        }
    }

    @Test
    void aMongoOperationIsKilledOnlyFromItsOwnDatabase() {
        Database other = MONGODB.newDatabase();
        for (Database db : List.of(DATABASES.get(MONGODB), other)) {
            db.execute("{insert: 'orders', documents: [{_id: 1}]}");
            CompletableFuture<String> slow = meanwhile(() ->
                    db.execute("{find: 'orders', filter: {note: {$ne: '" + SECRET + "'}, $where: 'sleep(50000)'}}"));
            Supplier<JsonNode> running = () -> Answer.parse(
                            db.server().database("admin").execute("{currentOp: 1, ns: '" + db.name() + ".orders'}"))
                    .at("/inprog/0/opid");
            Await.until("the query to run", () -> running.get().isNumber());
            JsonNode id = running.get();

            Answer answer = write(MONGODB, "prod", "{\"op\":\"kill_op\",\"id\":" + id + "}");

            if (db.equals(other)) {
                answer.refused("permission_denied");
                assertThat(slow).isNotDone();
                db.server().database("admin").execute("{killOp: 1, op: " + id + "}");
            } else {
                assertThat(answer.json("affected")).isEqualTo("1");
            }
            assertThatThrownBy(() -> slow.get(30, SECONDS)).hasMessageContaining("nterrupted");
        }
        assertThat(PROMPTS)
                .singleElement()
                .asString()
                .contains(".orders", "$ne: ?")
                .doesNotContain(SECRET);
    }

    private static String name(Backend backend, String kind) {
        return backend.name().toLowerCase(Locale.ROOT) + "_" + kind;
    }

    private static Answer write(Backend backend, String kind, String query, Object... more) {
        Map<String, Object> arguments = more.length == 0
                ? Map.of("connection", name(backend, kind), "query", query)
                : Map.of("connection", name(backend, kind), "query", query, (String) more[0], more[1]);
        return session.call(kind.equals("prod") ? "db_write_prod" : "db_write", arguments);
    }

    private static String ending(Backend backend, String id) {
        return backend == POSTGRESQL ? "SELECT pg_terminate_backend(" + id + ")" : "KILL " + id;
    }

    private static String idOf(Backend backend, Connection connection) {
        return run(connection, backend == POSTGRESQL ? "SELECT pg_backend_pid()" : "SELECT CONNECTION_ID()");
    }

    /** Returns the last statement's first cell, if it has one. */
    private static String run(Connection connection, String... statements) {

        try (Statement statement = connection.createStatement()) {
            for (String sql : statements) {
                statement.execute(sql);
            }
            ResultSet result = statement.getResultSet();
            return result != null && result.next() ? result.getString(1) : "";
        } catch (SQLException e) {
            throw new IllegalStateException(e);
        }
    }

    private static CompletableFuture<String> meanwhile(Supplier<String> work) {
        return CompletableFuture.supplyAsync(work, Thread::startVirtualThread);
    }
}
