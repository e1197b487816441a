package dev.sluice.it.state;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sluice.adapter.state.store.StateStore;
import dev.sluice.adapter.state.store.StoredTickets;
import dev.sluice.application.port.out.ApprovedRows;
import dev.sluice.application.port.out.Proposal;
import dev.sluice.bootstrap.config.ConfigLoader;
import dev.sluice.testing.Backend;
import dev.sluice.testing.Database;
import dev.sluice.testing.Session;
import dev.sluice.testing.Sluice;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

/** The state store among processes, and among the connections of a served Sluice. */
class SharedStateIT {
    private static final Proposal WRITE =
            new Proposal("print", "Go?", new ApprovedRows(1, null, true), new Proposal.Page("live", "scope", "{}"));
    private static final String STORE = ".local/state/sluice/store/state.db";

    @Test
    void tenProcessesSpendOneBudgetExactlyAndRedeemOneTicketOnce() throws IOException {
        List<StorePlace> places = List.of(StorePlace.emptied(Backend.SQLITE), StorePlace.emptied(Backend.POSTGRESQL));
        List<String> command = new ArrayList<>(List.of(
                Path.of(System.getProperty("java.home"), "bin/java").toString(),
                "-XX:+UseSerialGC",
                "-XX:TieredStopAtLevel=1",
                "--enable-native-access=ALL-UNNAMED",
                "-cp",
                System.getProperty("java.class.path"),
                Racer.class.getName()));
        places.forEach(place -> command.add(
                Sluice.withoutConfig().write("config.toml", place.table()).toString()));
        List<Process> processes = new ArrayList<>();
        try {
            while (processes.size() < 10) {
                processes.add(new ProcessBuilder(command)
                        .redirectError(ProcessBuilder.Redirect.INHERIT)
                        .start());
                // Ten that started at once would starve the tests beside this one.
                var _ = sumOfReplies(List.of(processes.getLast()));
            }
            for (StorePlace place : places) {
                // They also race to create the store.
                assertThat(step(processes)).isEqualTo(Racer.BUDGET.queries());
                assertThat(place.number("SELECT SUM(row_count) FROM spending")).isEqualTo(3 * Racer.BUDGET.queries());
                try (StateStore store = new StateStore(place.backend(), InstantSource.system())) {
                    StoredTickets tickets = new StoredTickets(store);
                    tickets.decide(
                            tickets.undecided(tickets.issue("", WRITE).id()).orElseThrow(), true, "ada", "");
                }
                assertThat(step(processes)).isOne();
            }
        } finally {
            processes.forEach(Process::destroy);
        }
    }

    @Test
    void theStoreOpensWhenNeededOutlivesARestartAndIsDoneWithoutWhenDamaged() throws IOException {
        Database shop = Backend.SQLITE.newDatabase();
        shop.execute("CREATE TABLE stock (id int PRIMARY KEY)", "INSERT INTO stock VALUES (1)");
        Sluice sluice = Sluice.with(shop.config("dev", "dev", "read", "insert")
                + shop.config("live", "prod", "read", "delete") + "budget = { queries = 2 }\n");
        Path store = sluice.home().resolve(STORE);
        try (Session session = sluice.serve()) {
            session.call("db_list").json();
            session.call("db_query", "query", "SELECT 1").json();
            session.call("db_write", "query", "INSERT INTO stock VALUES (2)").json();
            assertThat(store.getParent()).doesNotExist();
            session.call("db_query_prod", "query", "SELECT 1").json();
        }
        try (Session session = sluice.serve()) {
            session.call("db_query_prod", "query", "SELECT 1").json();
            session.call("db_query_prod", "query", "SELECT 1").refused("budget_exhausted");
            assertThat(session.call("db_write_prod", "query", "DELETE FROM stock")
                            .refused("approval_required"))
                    .contains("sluice approve");

            String damage = "This is no database. ".repeat(500);
            for (String ending : List.of("", "-wal", "-shm")) {
                Files.deleteIfExists(Path.of(store + ending));
            }
            Files.writeString(store, damage);
            session.call("db_query_prod", "query", "SELECT 1").json();
            session.call("db_query_prod", "query", "SELECT 1").refused("budget_exhausted");
            assertThat(session.call("db_write_prod", "query", "DELETE FROM stock")
                            .refused("state_failed"))
                    .contains("Nothing was changed", "is damaged")
                    .doesNotContain(sluice.home().toString());
            assertThat(sluice.log()).containsOnlyOnce("a budget of this process's own");
            assertThat(store).hasContent(damage);
        }
        assertThat(sluice.run("doctor", "dev").out()).contains("is damaged", store.toString());
    }

    @Test
    void noConnectionCanBePointedAtAStore() throws IOException {
        Database onServer = Backend.POSTGRESQL.newDatabase();
        StorePlace server = StorePlace.in(onServer);
        StorePlace folder = StorePlace.emptied(Backend.SQLITE);
        for (StorePlace place : List.of(server, folder)) {
            try (StateStore store = new StateStore(place.backend(), InstantSource.system())) {
                store.check();
            }
        }
        Sluice sluice = Sluice.withoutConfig();
        Path file = ConfigLoader.state(StorePlace.source(sluice.write("folder.toml", folder.table())))
                .dir()
                .resolve("state.db");
        String toServer = onServer.config("server", "dev", "read", "update");
        String toFile = "[connections.file]\nenv = \"dev\"\naccess = [\"read\"]\nurl = \"sqlite:"
                + Files.createSymbolicLink(sluice.home().resolve("link.db"), file) + "\"\n";

        for (String config : List.of(server.table() + toServer, folder.table() + toFile)) {
            assertThatThrownBy(() -> ConfigLoader.load(StorePlace.source(sluice.write("same.toml", config))))
                    .hasMessageContaining("own state store");
        }
        // This config cannot know that those are stores.
        try (Session session = Sluice.with(toServer + toFile).serve()) {
            for (String connection : List.of("server", "file")) {
                assertThat(session.call("db_query", "connection", connection, "query", "SELECT 1")
                                .refused("permission_denied"))
                        .contains("state store");
                session.call("db_schema", "connection", connection).refused("permission_denied");
            }
            session.call("db_write", "query", "UPDATE sluice_state.tickets SET state = 'APPROVED'")
                    .refused("permission_denied");
        }
    }

    @Test
    void aServersStoreLeavesADatabaseInUseAloneAndSurvivesADroppedLink() {
        Database database = Backend.POSTGRESQL.newDatabase();
        database.execute("CREATE TABLE orders (id int)");
        try (StateStore store = new StateStore(StorePlace.in(database).backend(), InstantSource.system())) {
            assertThatThrownBy(store::check).hasMessageContaining("holds other tables");
            assertThat(database.execute("SELECT to_regnamespace('sluice_state') IS NULL"))
                    .isEqualTo("t");

            database.execute("DROP TABLE orders");
            StoredTickets tickets = new StoredTickets(store);
            String id = tickets.issue("", WRITE).id();
            database.execute("SELECT pg_terminate_backend(pid, 5000) FROM pg_stat_activity"
                    + " WHERE datname = current_database() AND pid <> pg_backend_pid()");
            assertThat(tickets.undecided(id)).isPresent();
        }
    }

    @Test
    void aServedSluiceKeepsItsBudgetAndJournalOnAServer() {
        StorePlace place = StorePlace.emptied(Backend.POSTGRESQL);
        Database shop = Backend.SQLITE.newDatabase();
        shop.execute("CREATE TABLE stock (id int PRIMARY KEY)", "INSERT INTO stock VALUES (1)");
        Sluice sluice =
                Sluice.with(place.table() + shop.config("stage", "staging", "read", "delete") + "budget = {}\n");
        try (Session session = sluice.serve()) {
            String id = session.call("db_write", "query", "DELETE FROM stock")
                    .json()
                    .get("undo")
                    .asString();
            session.call("db_write", "undo", id).json();
        }

        assertThat(shop.execute("SELECT id FROM stock")).isEqualTo("1");
        assertThat(place.number("SELECT SUM(queries) FROM spending")).isEqualTo(2);
        assertThat(sluice.home().resolve(STORE)).doesNotExist();
    }

    private static long step(List<Process> processes) throws IOException {
        for (Process process : processes) {
            process.getOutputStream().write('\n');
            process.getOutputStream().flush();
        }
        return sumOfReplies(processes);
    }

    private static long sumOfReplies(List<Process> processes) throws IOException {
        long sum = 0;
        for (Process process : processes) {
            sum += Long.parseLong(process.inputReader(UTF_8).readLine());
        }
        return sum;
    }
}
