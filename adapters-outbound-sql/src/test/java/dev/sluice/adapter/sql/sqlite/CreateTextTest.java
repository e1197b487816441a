package dev.sluice.adapter.sql.sqlite;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.adapter.sql.sqlite.CreateText.NamedCheck;
import org.junit.jupiter.api.Test;

class CreateTextTest {
    @Test
    void readsATable() {
        CreateText table = new CreateText("""
                CREATE TABLE "t(" (a numeric(9, 2) CHECK (a IN (1, 2)), -- CHECK (no)
                  [B] text COLLATE nocase DEFAULT 'CHECK (no)', c GENERATED ALWAYS AS (CAST(a AS text) || ')'),
                  CONSTRAINT "two words" check(b <> ''))""");
        assertThat(table.checks())
                .containsExactly(new NamedCheck("", "a IN (1, 2)"), new NamedCheck("two words", "b <> ''"));
        assertThat(table.collation("b")).contains("nocase");
        assertThat(table.collation("a")).isEmpty();
        assertThat(table.generation("c")).contains("CAST(a AS text) || ')'");
    }

    @Test
    void readsAnIndex() {
        CreateText index = new CreateText(
                "CREATE INDEX i ON t (a, substr(b, 1, 2) COLLATE nocase DESC) WHERE (a > 0) AND b IN (1, 2)");
        assertThat(index.keyPart(1)).contains("substr(b, 1, 2)");
        assertThat(index.condition()).contains("(a > 0) AND b IN (1, 2)");
    }

    @Test
    void findsNothingInWhatItCannotRead() {
        assertThat(new CreateText("CREATE TABLE t (a CHECK (a > 0), b DEFAULT 'open").checks())
                .isEmpty();
    }
}
