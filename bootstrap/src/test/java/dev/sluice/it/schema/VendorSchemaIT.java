package dev.sluice.it.schema;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.testing.Backend;
import dev.sluice.testing.Database;
import dev.sluice.testing.Server;
import dev.sluice.testing.Session;
import dev.sluice.testing.Sluice;
import java.util.List;
import java.util.Locale;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import tools.jackson.databind.JsonNode;

/** What only one engine's catalog has. */
class VendorSchemaIT {
    @Test
    void postgresqlHasPartitionsSchemasAndManyKindsOfRelation() {
        Database db = Backend.POSTGRESQL.newDatabase();
        db.execute("""
                CREATE SCHEMA "Stock"; COMMENT ON SCHEMA "Stock" IS 'Warehouse'; CREATE SCHEMA hr;
                CREATE TABLE "Stock"."PartList" (id int PRIMARY KEY, "createdAt" date, name text, api_key text);
                CREATE UNIQUE INDEX live ON "Stock"."PartList" (lower(name)) INCLUDE (id) WHERE api_key <> 'planted';
                CREATE TABLE "Twin" (a int); CREATE TABLE "TWIN" (b int); CREATE TABLE hr.people (a int);
                CREATE TABLE events (at date, part int REFERENCES "Stock"."PartList", body text) PARTITION BY RANGE (at);
                CREATE TABLE slice_a PARTITION OF events FOR VALUES FROM ('2020-01-01') TO ('2021-01-01');
                CREATE TABLE slice_b PARTITION OF events FOR VALUES FROM ('2021-01-01') TO ('2022-01-01');
                INSERT INTO events (at) VALUES ('2020-05-05'), ('2021-05-05'), ('2021-06-06');
                CREATE TABLE ledger (a int); CREATE TABLE heir () INHERITS (ledger);
                CREATE MATERIALIZED VIEW totals AS SELECT 1 AS one; COMMENT ON MATERIALIZED VIEW totals IS 'Nightly';
                CREATE FOREIGN DATA WRAPPER nothing; CREATE SERVER nowhere FOREIGN DATA WRAPPER nothing;
                CREATE FOREIGN TABLE remote (a int) SERVER nowhere;
                CREATE DOMAIN flag AS boolean; CREATE TABLE logins (otp flag, secret text);
                ANALYZE slice_a, slice_b, totals""");
        String config = "default_connection = \"open\"\n"
                + db.config("open", "dev", "read")
                + "mask = [\"events.body\"]\nschema_descriptions = { hr = \"Staff\" }\n"
                + db.config("denying", "dev", "read") + "deny_tables = [\"events\", \"ledger\", \"hr.*\"]\n"
                + db.config("narrow", "dev", "read") + "schemas = [\"Stock\"]\n";
        try (Session session = Sluice.with(config).serve()) {
            assertThat(session.call("db_schema").json("tables"))
                    .contains(
                            "[\"events\",\"partitioned table\",3,",
                            "[\"remote\",\"foreign table\"]",
                            "\"materialized view\",1,",
                            "Nightly")
                    .contains("\\\"Stock\\\".\\\"PartList\\\"")
                    .doesNotContain("slice_");
            assertThat(session.call("db_schema").json("schemas"))
                    .isEqualTo(
                            "{\"Stock\":{\"comment\":\"Warehouse\"},\"hr\":{\"description\":\"Staff\"},\"public\":{}}");
            assertThat(session.call("db_schema", "schema", "hr").json("table_count"))
                    .isEqualTo("1");
            assertThat(session.call("db_schema", "schema", "stok").text()).contains("does not exist");

            for (String target : List.of("\"Stock\".\"PartList\"", "Stock.PartList", "stock.partlist", "partlist")) {
                JsonNode parts = describe(session, "open", target);
                assertThat(parts.at("/indexes/1").toString())
                        .startsWith("[\"live\",[\"lower(name)\"],true,\"btree where api_key <> ")
                        .doesNotContain("planted");
                assertThat(parts.get("referenced_by")).hasToString("[[[\"id\"],\"events\",[\"part\"]]]");
            }
            assertThat(describe(session, "open", "TWIN").at("/columns/0/0").asString())
                    .isEqualTo("b");
            assertThat(session.call("db_schema", "target", "twin").refused("bad_argument"))
                    .contains("\"Twin\"", "\"TWIN\"");
            assertThat(describe(session, "open", "events").get("shares_rows_with"))
                    .hasToString("[\"slice_a\",\"slice_b\"]");
            assertThat(describe(session, "open", "slice_a").get("masked")).hasToString("[\"body\"]");
            assertThat(describe(session, "open", "logins").get("masked")).hasToString("[\"secret\"]");
            assertThat(session.call("db_query", "query", "SELECT * FROM PartList")
                            .text())
                    .contains("Nearest names: \"Stock\".\"PartList\"");
            assertThat(session.call("db_query", "query", "SELECT createdAt FROM \"Stock\".\"PartList\"")
                            .text())
                    .contains("id, \"createdAt\", name");

            assertThat(session.call("db_schema", "connection", "denying").json().toString())
                    .doesNotContain("events", "ledger", "heir", "hr");
            session.call("db_schema", "connection", "denying", "target", "slice_a")
                    .refused("table_denied");
            assertThat(describe(session, "narrow", "PartList").has("referenced_by"))
                    .isFalse();
            assertThat(describe(session, "narrow", "pg_am").get("name").asString())
                    .isEqualTo("pg_catalog.pg_am");
            assertThat(session.call("db_schema", "connection", "narrow").json().toString())
                    .doesNotContain("public", "events");
            session.call("db_schema", "connection", "narrow", "target", "public.events")
                    .refused("table_denied");
        }
    }

    @ParameterizedTest
    @EnumSource(
            value = Backend.class,
            names = {"MYSQL", "MARIADB"})
    void mysqlKeepsToItsDatabaseAndHidesAMaskedEnum(Backend backend) {
        Database other = backend.newDatabase();
        other.execute("CREATE TABLE elsewhere (id int PRIMARY KEY)");
        Database db = backend.newDatabase();
        db.execute("""
                CREATE TABLE t (id int AUTO_INCREMENT PRIMARY KEY, old int INVISIBLE, secret enum('planted-a', 'planted-b'),
                  weak int AS (secret = 'it''s planted'), far int REFERENCES %s.elsewhere (id)) COMMENT 'Main'""".formatted(other.name()), "INSERT INTO t (secret) VALUES ('planted-a')");
        try (Session session = Sluice.with(db.config("open", "dev", "read")).serve()) {
            assertThat(session.call("db_schema").json().toString())
                    .contains("\"schemas\":{\"" + db.name() + "\":{}},\"other_schemas\":[")
                    .doesNotContain("elsewhere", "performance_schema");
            assertThat(session.call("db_schema", "schema", other.name()).json("tables"))
                    .contains("elsewhere");
            assertThat(describe(session, "open", "t").toString())
                    .contains(
                            "\"storage\":\"InnoDB\"",
                            "\"created\":",
                            "auto_increment",
                            "invisible",
                            "[\"secret\",\"enum\",true]",
                            "generated always as")
                    .doesNotContain("planted");
            assertThat(session.call("db_schema", "search", "secret").json("matches"))
                    .isEqualTo("[[\"t\",\"secret\",\"enum\"]]");
            assertThat(session.call("db_query", "query", "SELECT * FROM t").json("rows"))
                    .isEqualTo("[[1,\"***\",\"***\",null]]");
            assertThat(describe(session, "open", "INFORMATION_SCHEMA.engines")
                            .get("name")
                            .asString())
                    .isEqualTo("information_schema.ENGINES");
        }
    }

    @Test
    void mariadbFindsKeysBetweenNamesThatItEncodes() {
        Database db = Backend.MARIADB.newDatabase();
        db.execute(
                "CREATE TABLE `Café-1` (id int PRIMARY KEY)",
                "CREATE TABLE `menü-1` (cafe int, FOREIGN KEY (cafe) REFERENCES `Café-1` (id) ON DELETE CASCADE)");
        try (Session session = Sluice.with(db.config("open", "dev", "read")).serve()) {
            // By the third, the queries share round trips.
            for (int time = 0; time < 3; time++) {
                assertThat(describe(session, "open", "Café-1").get("referenced_by"))
                        .hasToString("[[[\"id\"],\"`menü-1`\",[\"cafe\"],\"on delete cascade\"]]");
            }
        }
    }

    @Test
    void mysqlReadsAWideCharacterInANameAsAQuestionMark() {
        Database db = Backend.MYSQL.newDatabase();
        db.execute("CREATE TABLE `pay?` (a int)");
        try (Session session = Sluice.with(db.config("denying", "dev", "read") + "deny_tables = [\"pay?\"]\n")
                .serve()) {
            session.call("db_query", "query", "SELECT * FROM `pay🙂`").refused("table_denied");
        }
    }

    @Test
    void namesFollowLowerCaseTableNames() {
        try (Server server = Backend.MARIADB.start("--lower-case-table-names=1")) {
            Database db = server.newDatabase();
            db.execute("CREATE TABLE People (id int, phone text)", "INSERT INTO People VALUES (1, 'planted')");
            try (Session session = Sluice.with(db.config("open", "dev", "read") + "mask = [\"people.phone\"]\n")
                    .serve()) {
                String query = "SELECT p.* FROM " + db.name().toUpperCase(Locale.ROOT) + ".PEOPLE p";

                assertThat(session.call("db_query", "query", query).json("rows"))
                        .isEqualTo("[[1,\"***\"]]");
                assertThat(describe(session, "open", "PEOPLE").get("masked")).hasToString("[\"phone\"]");
            }
        }
    }

    @Test
    void sqliteSurvivesABrokenViewAndGuardsShadowTables() {
        Database db = Backend.SQLITE.newDatabase();
        db.execute(
                "CREATE TABLE notes (id INTEGER PRIMARY KEY, body TEXT)",
                "CREATE TABLE tags (note REFERENCES NOTES)",
                "CREATE VIRTUAL TABLE docs USING fts5(title)",
                "CREATE VIRTUAL TABLE lookup USING fts5(body, content='notes', content_rowid=id)",
                "CREATE VIEW whole AS SELECT title FROM docs",
                "CREATE TABLE gone (a)",
                "CREATE VIEW broken AS SELECT * FROM gone",
                "DROP TABLE gone");
        String config = "default_connection = \"open\"\n" + db.config("open", "dev", "read")
                + db.config("denying", "dev", "read") + "deny_tables = [\"docs\", \"notes\"]\n";
        try (Session session = Sluice.with(config).serve()) {
            assertThat(session.call("db_schema", "search", "title").json("matches"))
                    .contains("docs", "whole");
            assertThat(session.call("db_schema").json("tables"))
                    .contains("broken", "[\"docs\",\"virtual table\"]")
                    .doesNotContain("docs_");
            assertThat(describe(session, "open", "broken").get("definition").asString())
                    .contains("gone");
            assertThat(describe(session, "open", "MAIN.Tags").get("foreign_keys"))
                    .hasToString("[[[\"note\"],\"notes\",[\"id\"]]]");
            for (String table : List.of("docs_content", "DOCS_DATA", "main.Docs", "lookup", "lookup_data")) {
                session.call("db_query", "connection", "denying", "query", "SELECT * FROM " + table)
                        .refused("table_denied");
            }
        }
    }

    private static JsonNode describe(Session session, String connection, String target) {
        return session.call("db_schema", "connection", connection, "target", target)
                .json()
                .at("/tables/0");
    }
}
