package dev.sluice.it.sql;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.testing.Backend;
import dev.sluice.testing.Database;
import dev.sluice.testing.FaultProxy;
import dev.sluice.testing.Sluice;
import java.io.IOException;
import java.util.concurrent.CompletableFuture;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;

/** Wherever a write or an undo is killed, the journal agrees with the database or says that it does not know. */
class UndoFaultsIT {
    private final Database db = Backend.POSTGRESQL.newDatabase();

    @Test
    void killsAtEachStep() throws IOException {
        db.execute(
                "CREATE TABLE t (id INT PRIMARY KEY, password TEXT)",
                "INSERT INTO t VALUES (1, 'hunter2'), (2, 'hunter3')");
        try (FaultProxy proxy = new FaultProxy(db.server())) {
            Sluice sluice = Sluice.with(
                    SqlDialects.config(db.via(proxy), "stage", "?sslmode=disable", "read", "insert", "delete")
                            + "undo_days = 1\n");
            String[] delete = {"call", "db_write", "query=DELETE FROM t WHERE id = 1"};

            killAt("DELETE FROM", proxy, sluice, delete);

            killAt("COMMIT", proxy, sluice, delete);
            String listed = listing(sluice);
            assertThat(listed)
                    .hasLineCount(1)
                    .contains("outcome unknown", "on stage: delete 1 row from t")
                    .doesNotContain("hunter");
            assertThat(sluice.run("undo", idIn(listed)).err()).contains("rows_changed", "may never have been applied");
            assertThat(rows()).isEqualTo("1,2");

            proxy.cutAfter("COMMIT");
            String lost = sluice.run(delete).err();
            assertThat(lost).contains("outcome_unknown", "its undo id is");
            assertThat(rows()).isEqualTo("2");

            killAt("INSERT INTO", proxy, sluice, "undo", idIn(lost));
            String undone = sluice.run("undo", idIn(lost)).orFail().out();
            assertThat(db.execute("SELECT password FROM t WHERE id = 1")).isEqualTo("hunter2");

            killAt("COMMIT", proxy, sluice, "undo", idIn(undone));
            assertThat(listing(sluice))
                    .containsPattern(idIn(lost) + " +\\S+ +undone")
                    .containsPattern(idIn(undone) + " +\\S+ +undo unknown");
            assertThat(rows()).isEqualTo("1,2");
        }
    }

    /** The server never gets the text. */
    private static void killAt(String text, FaultProxy proxy, Sluice sluice, String... command) throws IOException {
        CompletableFuture<Process> process = new CompletableFuture<>();
        proxy.before(text, () -> {
            process.join().destroyForcibly().onExit().join();
            proxy.cut();
        });
        process.complete(sluice.process(command).start());
        process.join().onExit().join();
        assertThat(proxy.armed()).as(text).isFalse();
    }

    private static String listing(Sluice sluice) {
        return sluice.run("undo").out();
    }

    private static String idIn(String text) {
        return Pattern.compile("u[0-9a-f]{16}")
                .matcher(text)
                .results()
                .findFirst()
                .orElseThrow()
                .group();
    }

    private String rows() {
        return db.execute("SELECT string_agg(id::text, ',' ORDER BY id) FROM t");
    }
}
