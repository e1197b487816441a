package dev.sluice.it.sql;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.testing.Answer;
import dev.sluice.testing.Backend;
import dev.sluice.testing.Database;
import dev.sluice.testing.Server;
import dev.sluice.testing.Session;
import dev.sluice.testing.Sluice;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** A table that changes between two reads is judged as it is now. */
class KeptFactsIT {
    @ParameterizedTest
    @EnumSource(names = {"POSTGRESQL", "PGBOUNCER"})
    void noChangeGoesUnseen(Backend backend) {
        Database db = backend.newDatabase();
        db.execute("""
                CREATE TABLE users AS SELECT 1 AS id, 'planted'::text AS password;
                CREATE TABLE payroll AS SELECT 1 AS id, 'planted'::text AS note;
                CREATE TABLE private (id int, note text); CREATE TYPE login AS (password text)""");
        String config = db.config("db", "dev", "read") + "deny_tables = [\"payroll\"]\nmask = [\"private.note\"]\n";
        try (Session session = Sluice.with(config).serve()) {
            Changes changes = new Changes(db, session);
            String all = "SELECT * FROM %s";
            String view = "DROP TABLE %1$s; CREATE VIEW %1$s AS ";
            assertThat(changes.read(all, view + "SELECT id, password AS note FROM users")
                            .json("rows"))
                    .isEqualTo("[[1,\"***\"]]");
            changes.read(all, view + "TABLE payroll").refused("table_denied");
            changes.read("SELECT max(note) FROM %s", view + "SELECT id, password AS note FROM users")
                    .refused("masked_column");
            assertThat(changes.read(all, "ALTER TABLE %s ADD password text DEFAULT 'planted'")
                            .json("rows"))
                    .isEqualTo("[[1,\"open\",\"***\"]]");
            assertThat(changes.read(all, "ALTER TABLE %s INHERIT private").json("rows"))
                    .isEqualTo("[[1,\"***\"]]");
            changes.read(all, "ALTER TABLE payroll INHERIT %s").refused("table_denied");
            changes.read("SELECT t::text FROM %s t", "ALTER TABLE %s RENAME note TO password")
                    .refused("masked_column");
            changes.read(
                            "SELECT note::text || 'x' FROM %s",
                            "ALTER TABLE %s ALTER note TYPE login USING ROW('planted')::login")
                    .refused("masked_column");

            String copied = "SELECT note FROM copies";
            db.execute("CREATE TABLE copies AS SELECT 'planted'::text AS password, 'open'::text AS note");
            assertThat(changes.read(copied).json("rows")).isEqualTo("[[\"open\"]]");
            db.execute("ALTER TABLE copies DROP note, ADD note text GENERATED ALWAYS AS (password) STORED");
            assertThat(changes.read(copied).json("rows")).isEqualTo("[[\"***\"]]");

            changes.read(
                            all,
                            "CREATE SCHEMA IF NOT EXISTS AUTHORIZATION CURRENT_USER; CREATE VIEW " + Server.USER
                                    + ".%s AS TABLE public.payroll")
                    .refused("table_denied");
            db.execute("DROP SCHEMA " + Server.USER + " CASCADE");

            db.execute("CREATE EXTENSION dblink; CREATE FUNCTION tag() RETURNS text LANGUAGE sql AS $$SELECT 'open'$$");
            assertThat(changes.readAround("SELECT tag()", "ALTER EXTENSION dblink ADD FUNCTION tag()")
                            .refused("statement_refused"))
                    .contains("tag");

            db.execute("CREATE TABLE remade AS SELECT 'planted'::text AS password, 'open'::text AS note");
            assertThat(changes.readAround("SELECT note FROM remade", """
                            DROP TABLE remade; CREATE TABLE remade (password text, note text GENERATED ALWAYS AS (password) STORED);
                            INSERT INTO remade VALUES ('planted')""").json("rows"))
                    .isEqualTo("[[\"***\"]]");
            changes.read(
                            all,
                            "ALTER TABLE %1$s RENAME TO %1$s_old; ALTER TABLE %1$s_old INHERIT payroll; CREATE VIEW %1$s AS TABLE %1$s_old")
                    .refused("table_denied");

            // Nor does what a table once was refuse a read.
            String upper = "SELECT upper(u::text) FROM users u";
            changes.read(upper).refused("masked_column");
            db.execute("ALTER TABLE users RENAME password TO motto");
            assertThat(changes.read(upper).json("rows")).contains("PLANTED");
            assertThat(changes.read("SELECT id / 0 FROM users").refused("database_error"))
                    .contains("division by zero");
        }
    }

    @ParameterizedTest
    @EnumSource(names = {"POSTGRESQL", "MYSQL", "MARIADB"})
    void noChangeBehindAViewGoesUnseen(Backend backend) {
        Database db = backend.newDatabase();
        db.execute(
                "CREATE TABLE users AS SELECT 'open' AS note, 'planted' AS password",
                "CREATE TABLE payroll AS SELECT 'planted' AS note",
                "CREATE VIEW below AS SELECT note FROM users",
                "CREATE VIEW above AS SELECT note FROM below");
        String config = db.config("db", "dev", "read") + "deny_tables = [\"payroll\"]\n";
        try (Session session = Sluice.with(config).serve()) {
            Changes changes = new Changes(db, session);
            String query = "SELECT * FROM above";
            assertThat(changes.readAround(query, "CREATE OR REPLACE VIEW below AS SELECT password AS note FROM users")
                            .json("rows"))
                    .isEqualTo("[[\"***\"]]");
            db.execute("CREATE OR REPLACE VIEW below AS SELECT note FROM users");
            changes.readAround(query, "CREATE OR REPLACE VIEW below AS SELECT note FROM payroll")
                    .refused("table_denied");
            db.execute("CREATE OR REPLACE VIEW below AS SELECT note FROM users");
            assertThat(changes.read(query).json("rows")).contains("open");
            changes.read("SELECT upper(note) FROM %s", "DROP TABLE %s").refused("database_error");
        }
    }

    private static final class Changes {
        private final Database db;
        private final Session session;
        private int tables;

        Changes(Database db, Session session) {
            this.db = db;
            this.session = session;
        }

        /** Both have a {@code %s} for the name of a new table. */
        Answer read(String query, String change) {
            String table = "t" + tables++;
            db.execute("CREATE TABLE " + table + " AS SELECT 1 AS id, 'open' AS note");
            return readAround(query.formatted(table), change.formatted(table));
        }

        /** Reads twice, so that the facts are kept and confirmed, and once more after the change. */
        Answer readAround(String query, String change) {
            for (int i = 0; i < 2; i++) {
                assertThat(read(query).json("rows")).containsIgnoringCase("open");
            }
            db.execute(change);
            return read(query);
        }

        Answer read(String query) {
            return session.call("db_query", "connection", "db", "query", query);
        }
    }
}
