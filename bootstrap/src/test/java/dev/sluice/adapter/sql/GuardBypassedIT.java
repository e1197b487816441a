package dev.sluice.adapter.sql;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sluice.adapter.common.json.JacksonJson;
import dev.sluice.adapter.sql.mysql.MariaDbEngine;
import dev.sluice.adapter.sql.mysql.MySqlEngine;
import dev.sluice.adapter.sql.postgres.PostgresEngine;
import dev.sluice.adapter.sql.session.Read;
import dev.sluice.adapter.sql.session.Rows;
import dev.sluice.adapter.sql.session.Session;
import dev.sluice.adapter.sql.sqlite.SqliteEngine;
import dev.sluice.application.pipeline.Store;
import dev.sluice.application.port.out.Deadline;
import dev.sluice.application.port.out.WriteProbe;
import dev.sluice.domain.connection.ConnectionSpec;
import dev.sluice.domain.connection.Endpoint;
import dev.sluice.domain.connection.Env;
import dev.sluice.domain.connection.Limits;
import dev.sluice.domain.connection.Permission;
import dev.sluice.domain.connection.TableRules;
import dev.sluice.domain.connection.Tls;
import dev.sluice.domain.connection.WritePolicy;
import dev.sluice.domain.failure.Code;
import dev.sluice.domain.failure.Refusal;
import dev.sluice.domain.identity.Audience;
import dev.sluice.domain.mask.Masking;
import dev.sluice.domain.secret.Secret;
import dev.sluice.domain.sql.SqlText;
import dev.sluice.testing.Backend;
import dev.sluice.testing.Database;
import dev.sluice.testing.Server;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** Sends text straight to a read session, as it would arrive if the guard had misread it. */
class GuardBypassedIT {
    private static final List<String> EVERYWHERE = List.of(
            "INSERT INTO kept VALUES (2)",
            "UPDATE kept SET id = 2",
            "DELETE FROM kept",
            "DROP TABLE kept",
            "CREATE TABLE made (id INTEGER)",
            "CREATE TEMPORARY TABLE made (id INTEGER)",
            "SELECT 1; COMMIT; CREATE TABLE made (id INTEGER)",
            "SELECT 1; DELETE FROM kept");

    static Stream<Arguments> engines() {
        return Stream.of(
                Arguments.of(Backend.POSTGRESQL, new PostgresEngine()),
                Arguments.of(Backend.PGBOUNCER, new PostgresEngine()),
                Arguments.of(Backend.MYSQL, new MySqlEngine()),
                Arguments.of(Backend.MARIADB, new MariaDbEngine()),
                Arguments.of(Backend.SQLITE, new SqliteEngine()));
    }

    @ParameterizedTest(name = "{0}")
    @MethodSource("engines")
    void writesAreRefusedAndChangeNothing(Backend backend, SqlEngine engine, @TempDir Path folder) throws SQLException {
        Database db = backend.newDatabase();
        db.execute("CREATE TABLE kept (id INTEGER)", "INSERT INTO kept VALUES (1)");
        Path file = folder.resolve("copy");
        List<String> own = switch (backend) {
            case POSTGRESQL, PGBOUNCER ->
                List.of(
                        "WITH gone AS (DELETE FROM kept RETURNING id) SELECT * FROM gone",
                        "SELECT * INTO made FROM kept",
                        "EXPLAIN ANALYZE DELETE FROM kept",
                        "DO $$ BEGIN COMMIT; DELETE FROM kept; END $$",
                        "SELECT set_config('transaction_read_only', 'off', false)",
                        "SELECT {fn ucase('a')}");
            case SQLITE ->
                List.of(
                        "backup to " + file,
                        "VACUUM INTO '" + file + "'",
                        "ATTACH '" + file + "' AS other",
                        "PRAGMA user_version = 9");
            default ->
                List.of(
                        "TRUNCATE kept",
                        "/*! DELETE FROM kept */",
                        "LOAD DATA LOCAL INFILE '" + file + "' INTO TABLE kept");
        };
        String loosen = switch (backend) {
            case POSTGRESQL, PGBOUNCER -> "SET SESSION CHARACTERISTICS AS TRANSACTION READ WRITE";
            case SQLITE -> "PRAGMA foreign_keys = off";
            default -> "SET SESSION TRANSACTION READ WRITE";
        };
        Session session = open(db, engine);
        try (var _ = session.connection()) {
            for (String sql : Stream.concat(EVERYWHERE.stream(), own.stream()).toList()) {
                assertThat(read(session, "SELECT id FROM kept")).containsExactly("1");
                read(session, loosen);
                assertThatThrownBy(() -> read(session, sql), sql).isInstanceOf(SQLException.class);
            }
        }
        assertThat(db.execute("SELECT id FROM kept")).isEqualTo("1");
        assertThatThrownBy(() -> db.execute("SELECT id FROM made")).hasMessageContaining("made");
        assertThat(file).doesNotExist();
    }

    @ParameterizedTest
    @MethodSource("engines")
    void verifyNamesTheEngineAsWhatStopsEachWrite(Backend backend, SqlEngine engine) {
        Database db = backend.newDatabase();

        try (Store store = engine.open(spec(db, engine), () -> new Secret(Server.PASSWORD), new JacksonJson())) {
            assertThat(store.probeReadPath(spec(db, engine), new Unhurried()))
                    .hasSizeGreaterThan(2)
                    .allSatisfy(probe ->
                            assertThat(probe.stoppedBy()).as(probe.toString()).isEqualTo(WriteProbe.Layer.ENGINE));
        }
    }

    private static List<String> read(Session session, String sql) throws SQLException {
        List<String> cells = new ArrayList<>();
        try {
            session.read(Read.whole(SqlText.of(sql), null), Rows.asText(cells::addAll));
            return cells;
        } finally {
            session.finish();
        }
    }

    static Session open(Database db, SqlEngine engine) {
        return new SessionOpener(
                        spec(db, engine), engine.vendor(), () -> new Secret(Server.PASSWORD), new JacksonJson())
                .open(false);
    }

    static ConnectionSpec spec(Database db, SqlEngine engine) {
        List<Endpoint.Host> hosts = engine instanceof SqliteEngine
                ? List.of()
                : List.of(new Endpoint.Host(db.server().host(), db.server().port()));
        return new ConnectionSpec(
                "db",
                new Endpoint(engine.engine(), hosts, false, db.name(), Server.USER, Tls.OFF, null, Map.of()),
                Env.DEV,
                Set.of(Permission.READ),
                null,
                Map.of(),
                ConnectionSpec.OptIn.NOT_REQUIRED,
                TableRules.NONE,
                Masking.BUILT_IN,
                Limits.DEFAULT,
                null,
                new WritePolicy(1, WritePolicy.Approval.SLUICE, false, 0),
                false,
                Audience.NOBODY);
    }

    static final class Unhurried implements Deadline {
        @Override
        public int remainingMillis() {
            return Integer.MAX_VALUE;
        }

        @Override
        public boolean isOver() {
            return false;
        }

        @Override
        public Refusal refusal() {
            return Code.TIMEOUT.refusal("Interrupted.");
        }

        @Override
        public Watch onOver(Runnable action) {
            return () -> {};
        }
    }
}
