package dev.sluice.it.maintain;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sluice.testing.Answer;
import dev.sluice.testing.Await;
import dev.sluice.testing.Backend;
import dev.sluice.testing.Database;
import dev.sluice.testing.Server;
import dev.sluice.testing.Session;
import dev.sluice.testing.Sluice;
import java.nio.charset.StandardCharsets;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.EnumMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Reads about the server, whose own replies hold stored values and passwords. */
class MonitoringReadsIT {
    private static final String SECRET = "hunter2planted";
    private static final Map<Backend, Database> DATABASES = new EnumMap<>(Backend.class);
    private static Server redis;
    private static Session session;

    @BeforeAll
    static void start() {
        redis = Backend.REDIS.start("--slowlog-log-slower-than", "0", "--masterauth", SECRET);
        DATABASES.put(Backend.REDIS, redis.newDatabase());
        for (Backend backend : List.of(Backend.POSTGRESQL, Backend.MYSQL, Backend.MARIADB, Backend.MONGODB)) {
            DATABASES.put(backend, backend.newDatabase());
        }
        StringBuilder config = new StringBuilder();
        DATABASES.forEach((backend, db) ->
                config.append(db.config(name(backend), "dev", "read")).append("deny_tables = [\"payroll*\"]\n"));
        for (Backend backend : List.of(Backend.MYSQL, Backend.MARIADB)) {
            config.append(DATABASES.get(backend).config(name(backend) + "_whole", "dev", "read"));
        }
        session = Sluice.with(config.toString()).serve();
    }

    @AfterAll
    static void stop() {
        session.close();
        redis.close();
    }

    @ParameterizedTest
    @EnumSource(names = {"MYSQL", "MARIADB"})
    void innodbStatusShowsLocksAndCountersAndNoRecord(Backend backend) throws SQLException {
        Database db = DATABASES.get(backend);
        db.execute(
                "CREATE TABLE payroll (name varchar(40) PRIMARY KEY, note varchar(80))",
                "CREATE TABLE pets (owner varchar(40), FOREIGN KEY (owner) REFERENCES payroll (name))",
                "INSERT INTO payroll VALUES ('" + SECRET + "', '')");
        assertThatThrownBy(() -> db.execute("INSERT INTO pets VALUES ('" + SECRET + "x')"))
                .hasMessageContaining("foreign key");
        String hex = HexFormat.of().formatHex(SECRET.getBytes(StandardCharsets.UTF_8));
        try (Connection blocker = db.connect();
                Statement statement = blocker.createStatement()) {
            statement.execute("BEGIN");
            statement.execute("UPDATE payroll SET note = 'held'");
            var _ = CompletableFuture.runAsync(
                    () -> db.execute("UPDATE payroll\nSET note = 'Dear Ann,\n" + SECRET + "\nPages read 4111'"),
                    Thread::startVirtualThread);
            Await.until(
                    "the wait", () -> db.execute("SHOW ENGINE INNODB STATUS").contains("Dear Ann"));
            assertThat(db.execute("SHOW ENGINE INNODB STATUS")).contains(hex);

            String status = session.call(
                            "db_query", "connection", name(backend) + "_whole", "query", "SHOW ENGINE INNODB STATUS")
                    .json()
                    .at("/rows/0/2")
                    .asString();

            assertThat(status)
                    .contains("History list length", "Buffer pool size", "Pages made young", "OS file reads")
                    .contains("TRX HAS BEEN WAITING", "lock_mode X waiting", "UPDATE payroll\nSET note = ?")
                    .doesNotContain(SECRET, hex, "Dear Ann", "read 4111", "127.0.0.1");
            assertThat(query(backend, "SHOW ENGINE INNODB STATUS").text())
                    .contains("table (closed)", "lock_mode X waiting")
                    .doesNotContain("payroll", SECRET);
            // MySQL checks foreign keys above InnoDB since 9.6.
            if (backend == Backend.MARIADB) {
                assertThat(status).contains("INSERT INTO pets VALUES (?)");
            }
        }
    }

    @Test
    void theWalDirectoryCanBeMeasuredAndNoOtherListed() {
        assertThat(query(Backend.POSTGRESQL, "SELECT sum(size) > 0 FROM pg_ls_waldir()")
                        .json("rows"))
                .isEqualTo("[[true]]");
        query(Backend.POSTGRESQL, "SELECT pg_ls_dir('.')").refused("statement_refused");
    }

    @Test
    void redisReportsOnItselfWithoutValuesOrAddresses() {
        DATABASES
                .get(Backend.REDIS)
                .execute(
                        "SET greeting " + SECRET + " EX 60",
                        "GET session:" + SECRET,
                        "GET payroll:ann",
                        "KEYS " + SECRET);

        assertThat(query(Backend.REDIS, "SLOWLOG GET 20").json("reply"))
                .contains("SET greeting ? EX ?", "GET *session*", "\"GET ?\"", "KEYS …")
                .doesNotContain(SECRET, "payroll", "127.0.0.1");
        assertThat(query(Backend.REDIS, "CLIENT LIST").json("reply"))
                .contains("\"cmd\":\"client|list\"")
                .doesNotContain("127.0.0.1");
        assertThat(query(Backend.REDIS, "CONFIG GET *").json("reply"))
                .contains("\"maxmemory-policy\":\"noeviction\"")
                .doesNotContain("masterauth", SECRET, "/");
        assertThat(query(Backend.REDIS, "LATENCY LATEST").json("reply")).isEqualTo("[]");
        assertThat(query(Backend.REDIS, "LATENCY HISTOGRAM set").json("reply")).contains("\"calls\":1");
    }

    @Test
    void mongoGivesStatisticsWithoutValues() {
        DATABASES
                .get(Backend.MONGODB)
                .execute(
                        "{insert: 'users', documents: [{_id: 1, login: {password: '" + SECRET + "'}}, {_id: 2}]}",
                        "{createIndexes: 'users', indexes: [{key: {age: 1}, name: 'partial',"
                                + " partialFilterExpression: {note: '" + SECRET + "'}}]}");

        assertThat(mongo("{'op':'aggregate','pipeline':[{'$indexStats':{}}]}", false)
                        .json("documents"))
                .contains("\"partial\"", "\"ops\"")
                .doesNotContain(SECRET, "host");
        assertThat(mongo("{'op':'aggregate','pipeline':[{'$collStats':{'storageStats':{}}}]}", false)
                        .json("documents"))
                .contains("\"count\":2", "indexSizes")
                .doesNotContain(SECRET, "host");
        for (String op : List.of("find", "count")) {
            assertThat(mongo("{'op':'" + op + "','filter':{'age':3},'verbosity':'executionStats'}", true)
                            .json("plan"))
                    .contains("\"totalDocsExamined\":2");
        }
        String failing = "'filter':{'$expr':{'$size':'$login'}},'verbosity':'executionStats'}";
        assertThat(mongo("{'op':'find'," + failing, true).refused("database_error"))
                .doesNotContain(SECRET);
        mongo("{'op':'find','sort':{'login':1},'verbosity':'executionStats'}", true)
                .refused("masked_column");
        assertThat(mongo("{'op':'aggregate','pipeline':[{'$currentOp':{}}]}", false)
                        .refused("statement_refused"))
                .contains("db_health")
                .doesNotContain("spelling");
    }

    private static String name(Backend backend) {
        return backend.name().toLowerCase(Locale.ROOT);
    }

    private static Answer query(Backend backend, String query) {
        return session.call("db_query", "connection", name(backend), "query", query);
    }

    private static Answer mongo(String query, boolean explain) {
        return session.call(
                "db_query",
                "connection",
                "mongodb",
                "target",
                "users",
                "query",
                query.replace('\'', '"'),
                "explain",
                explain);
    }
}
