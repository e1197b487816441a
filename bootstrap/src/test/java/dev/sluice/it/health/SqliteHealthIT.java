package dev.sluice.it.health;

import static dev.sluice.it.health.Patient.SECRET;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.testing.Backend;
import dev.sluice.testing.Database;
import java.util.List;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

class SqliteHealthIT {
    @Test
    void eachTroubleIsFound() {
        Database database = Backend.SQLITE.newDatabase();
        database.execute(
                "CREATE TABLE users (id INTEGER PRIMARY KEY, name TEXT UNIQUE, photo BLOB)",
                "CREATE TABLE profiles (user_id INTEGER PRIMARY KEY REFERENCES users, a, b)",
                "CREATE INDEX by_a ON profiles (a)",
                "CREATE INDEX by_some_a ON profiles (a) WHERE b",
                "CREATE INDEX by_a_folded ON profiles (a COLLATE NOCASE, b)",
                "CREATE VIRTUAL TABLE vault_text USING fts5 (body)",
                "INSERT INTO users VALUES (1, '" + SECRET + "', zeroblob(9000000))");
        try (Patient patient = new Patient(database)) {
            patient.assertHealthy();
            assertThat(patient.ask("all", "slow").get("notes").toString())
                    .contains("no checks for SQLite", "indexes, space");
            JsonNode largest = patient.ask("all", "space").at("/largest_tables/0");
            assertThat(largest.get("table").asString()).isEqualTo("users");
            assertThat(largest.get("bytes").asLong()).isBetween(9_000_000L, 9_100_000L);
            for (String target : List.of("", "users")) {
                assertThat(patient.session()
                                .call("db_schema", "connection", "all", "target", target)
                                .text())
                        .contains(largest.get("bytes").toString());
            }

            database.execute(
                    "CREATE TABLE \"vault \"\"keys\" (id INTEGER PRIMARY KEY, owner REFERENCES users)",
                    "CREATE INDEX again ON users (name)",
                    "DELETE FROM users");
            patient.assertNothingLeaks();
            patient.mend("indexes", "unindexed_foreign_key", "vault \"keys");
            patient.mend("indexes", "duplicate_index", "users");
            patient.mend("space", "bloat", "");
            assertThat(patient.session().audit().getLast().get("topic").asString())
                    .isEqualTo("space");
            patient.assertHealthy();
        }
    }
}
