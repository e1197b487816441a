package dev.sluice.it.command;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.adapter.state.PrivateFiles;
import dev.sluice.bootstrap.config.Acceptance;
import dev.sluice.bootstrap.config.ConfigFiles;
import dev.sluice.bootstrap.config.ConfigSource;
import dev.sluice.testing.Await;
import dev.sluice.testing.Backend;
import dev.sluice.testing.Command;
import dev.sluice.testing.Database;
import dev.sluice.testing.RawSession;
import dev.sluice.testing.Server;
import dev.sluice.testing.Session;
import dev.sluice.testing.Sluice;
import io.modelcontextprotocol.spec.McpSchema.ElicitResult;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import tools.jackson.databind.JsonNode;

/** A running server, while people and editors change its config. */
class ReloadIT {
    private static final String CONFIG = ".config/sluice/config.toml";
    private static final String PAY = "SELECT salary FROM staff";
    private static final String RAISE = "UPDATE staff SET salary = salary + 1";
    private static final ElicitResult YES = ElicitResult.builder(ElicitResult.Action.ACCEPT)
            .content(Map.of("approve", true))
            .build();

    private final Database database = Backend.POSTGRESQL.newDatabase();

    @BeforeEach
    void fill() {
        database.execute("CREATE TABLE staff (id int PRIMARY KEY, salary int)", "INSERT INTO staff VALUES (1, 70)");
    }

    @Test
    void narrowingHoldsAtOnceAndTheRestNeedsAPersonAtATerminal() throws Exception {
        String open = database.config("shop", "dev", "read", "update");
        Sluice sluice = Sluice.with(open);
        try (Session session = sluice.serve()) {
            assertThat(session.call("db_query", "query", PAY).json("rows")).isEqualTo("[[70]]");

            sluice.write(CONFIG, database.config("shop", "dev", "read") + "mask = [\"salary\"]\n");
            assertThat(session.call("db_query", "query", PAY).text())
                    .contains("***")
                    .doesNotContain("reload");
            session.call("db_write", "query", RAISE).refused("wrong_tool");

            sluice.write(CONFIG, open + "maks = 1\n");
            assertThat(session.call("db_query", "query", PAY).text()).contains("***", "config.toml:6: unknown key");

            sluice.write(CONFIG, open);
            assertThat(sluice.run("reload").err()).contains("needs a terminal");
            assertThat(session.call("db_write", "query", RAISE).refused("wrong_tool"))
                    .contains("sluice reload");

            String screen = sluice.atTerminal(() -> sluice.write(CONFIG, open + "unmask = [\"*\"]\n"), "reload");
            assertThat(screen).contains("\"update\"", "changed while you read").doesNotContain("unmask");
            assertThat(session.call("db_query", "query", PAY).text()).contains("***", "sluice reload");

            assertThat(sluice.atTerminal(() -> {}, "reload")).contains("+ unmask", "Reloaded.");
            assertThat(session.call("db_write", "query", RAISE).json("affected"))
                    .isEqualTo("1");
            assertThat(session.call("db_query", "query", PAY).text())
                    .contains("[[71]]")
                    .doesNotContain("reload");
        }
    }

    @Test
    void addAndRemoveKeepTheFileAndReachARunningServer() throws Exception {
        String mine = "# Mine\r\n" + database.config("shop", "dev", "read").replace("\n", "  # kept\r\n");
        Sluice sluice = Sluice.with(mine);
        Path config = sluice.home().resolve(CONFIG);
        Database second = Backend.POSTGRESQL.newDatabase();
        second.execute("CREATE TABLE greeting AS SELECT 'hello' AS word");
        String url = second.url().replace("@", ":" + Server.PASSWORD + "@");
        try (Session session = sluice.serve()) {
            assertThat(sluice.run("add", "--url", url, "--env", "dev", "--name", "SHOP")
                            .err())
                    .contains("already has");
            assertThat(sluice.run("add", "--url", url.replace(Server.PASSWORD, "wrong"), "--env", "dev")
                            .status())
                    .isEqualTo(1);
            assertThat(config).hasContent(mine);
            assertThat(config.resolveSibling(".env")).doesNotExist();

            String screen = sluice.atTerminal(
                    () -> {}, "add", "--url", url, "--env=dev", "--name=words", "--access=read", "--no-keyring");
            assertThat(screen).contains("Added words", "# Mine", "Reloaded.").doesNotContain(Server.PASSWORD);
            assertThat(Files.readString(config)).startsWith(mine + "\r\n[connections.words]\r\n");
            assertThat(session.call("db_query", "connection", "words", "query", "TABLE greeting")
                            .text())
                    .contains("hello");
            assertThat(sluice.run("list").out())
                    .containsSubsequence("shop", "dev", "read", database.name(), "words", second.name());

            assertThat(sluice.run("remove", "words").orFail().out()).contains("Removed its password");
            assertThat(Files.readString(config)).isEqualTo(mine);
            assertThat(config.resolveSibling(".env")).isEmptyFile();
            assertThat(session.call("db_query", "connection", "words", "query", "TABLE greeting")
                            .refused("unavailable"))
                    .contains("taken out of the config");
        }
    }

    @Test
    void anApprovalThatWaitsIsJudgedAgain() {
        String open = database.config("live", "prod", "read", "update");
        Sluice sluice = Sluice.with(open);
        Iterator<String> meanwhile = List.of(open + "mask = [\"phone\"]\n", open + "deny_tables = [\"staff\"]\n")
                .iterator();
        sluice.onElicitation(_ -> {
            sluice.write(CONFIG, meanwhile.next());
            return YES;
        });
        try (Session session = sluice.serve()) {
            assertThat(session.call("db_write_prod", "query", RAISE).json("affected"))
                    .isEqualTo("1");
            session.call("db_write_prod", "query", RAISE).refused("table_denied");
        }
        assertThat(database.execute(PAY)).isEqualTo("71");
    }

    @Test
    void aRunningCallFinishesAsItBeganAndBothErasHearOfNewTools() throws SQLException {
        Sluice sluice = Sluice.with(database.config("shop", "dev", "read", "update"));
        try (RawSession server = sluice.serveRaw();
                Connection other = database.connect()) {
            assertThat(server.initialize()
                            .at("/result/capabilities/tools/listChanged")
                            .asBoolean())
                    .isTrue();
            server.send("""
                    {"jsonrpc":"2.0","id":"s","method":"subscriptions/listen","params":{"notifications":\
                    {"toolsListChanged":true},"_meta":{"io.modelcontextprotocol/protocolVersion":"2026-07-28"}}}""");
            assertThat(server.receive()
                            .at("/params/notifications/toolsListChanged")
                            .asBoolean())
                    .isTrue();
            other.setAutoCommit(false);
            other.createStatement().execute("LOCK TABLE staff");
            server.send("""
                    {"jsonrpc":"2.0","id":1,"method":"tools/call","params":{"name":"db_query","arguments":{"query":"%s"}}}""".formatted(PAY));
            Await.until("the read to wait", () -> sessions("wait_event_type = 'Lock'") == 1);

            sluice.write(CONFIG, "[connections]\n");

            List<JsonNode> told = List.of(server.receive(), server.receive());
            assertThat(told)
                    .allMatch(message -> message.get("method").asString().equals("notifications/tools/list_changed"));
            assertThat(told)
                    .extracting(message -> message.get("params").toString())
                    .containsExactlyInAnyOrder("{}", "{\"_meta\":{\"io.modelcontextprotocol/subscriptionId\":\"s\"}}");
            other.commit();
            assertThat(server.receive().toString()).contains("[[70]]");
            Await.until("its connection to close", () -> sessions("true") == 1);
        }
    }

    /** Every other reload is accepted, and the rest narrow. For a thousand, set {@code -Dreloads=1000}. */
    @Test
    void reloadsUnderOverlappingCallsLoseNoCallAndLeakNothing() throws Exception {
        int reloads = Integer.getInteger("reloads", 40);
        String open = database.config("shop", "dev", "read", "insert");
        Sluice sluice = Sluice.with(open);
        ConfigSource source =
                new ConfigSource(null, null, Map.of("HOME", sluice.home().toString()), false);
        AtomicBoolean done = new AtomicBoolean();
        AtomicInteger ids = new AtomicInteger(1);
        try (Session session = sluice.serve();
                ExecutorService callers = Executors.newCachedThreadPool()) {
            List<Future<?>> running = new ArrayList<>();
            for (int i = 0; i < 3; i++) {
                running.add(callers.submit(() -> {
                    while (!done.get()) {
                        String insert = "INSERT INTO staff VALUES (" + ids.incrementAndGet() + ", 0)";
                        assertThat(session.call("db_write", "query", insert).json("affected"))
                                .isEqualTo("1");
                    }
                }));
            }
            try {
                for (int i = 0; i < reloads; i++) {
                    boolean masks = i % 2 == 0;
                    PrivateFiles.replace(source.config(), open + (masks ? "mask = [\"salary\"]\n" : ""));
                    if (!masks) {
                        Acceptance.give(ConfigFiles.read(source));
                    }
                    assertThat(session.call("db_query", "query", PAY + " WHERE id = 1")
                                    .json("rows"))
                            .isEqualTo(masks ? "[[\"***\"]]" : "[[70]]");
                }
            } finally {
                done.set(true);
            }
            for (Future<?> caller : running) {
                caller.get();
            }

            assertThat(database.execute("SELECT count(*) FROM staff")).isEqualTo(ids.toString());
            sluice.write(CONFIG, "[connections]\n");
            Await.until("every session to end", () -> sessions("true") == 0);
        }
    }

    @Test
    @EnabledOnOs(OS.LINUX)
    void everyEngineLetsGoOfItsFilesSocketsAndThreads() throws Exception {
        List<Backend> backends = List.of(
                Backend.POSTGRESQL, Backend.MYSQL, Backend.SQLITE, Backend.REDIS, Backend.MONGODB, Backend.OPENSEARCH);
        String all = backends.stream()
                .map(backend -> backend.newDatabase().config(backend.name(), "staging", "read"))
                .collect(Collectors.joining());
        Sluice sluice = Sluice.with(all);
        try (Session session = sluice.serve()) {
            Path process = Path.of("/proc/" + session.process().pid());
            int rounds = 6;
            long first = 0;
            for (int round = 0; round <= rounds; round++) {
                sluice.write(CONFIG, "mask = [\"m" + round + "\"]\n" + all);
                backends.forEach(backend ->
                        session.call("db_schema", "connection", backend.name()).json());
                first = round == 0 ? held(process) : first;
            }
            sluice.write(CONFIG, "[connections]\n");

            long withOneOfEach = first;
            Await.until("less to be held than at first", () -> held(process) < withOneOfEach);
            String jcmd =
                    Path.of(System.getProperty("java.home"), "bin", "jcmd").toString();
            Await.until(
                    "the closed pools to be collected",
                    () -> !Command.of(jcmd, String.valueOf(session.process().pid()), "GC.class_histogram")
                            .run()
                            .orFail()
                            .out()
                            .contains("hikari.pool.PoolEntry "));
        }
    }

    private static long held(Path process) throws IOException {
        try (Stream<Path> files = Files.list(process.resolve("fd"));
                Stream<Path> threads = Files.list(process.resolve("task"))) {
            return files.count() + threads.count();
        }
    }

    private int sessions(String condition) {
        return Integer.parseInt(
                database.execute("SELECT count(*) FROM pg_stat_activity WHERE datname = current_database()"
                        + " AND backend_type = 'client backend' AND pid <> pg_backend_pid() AND " + condition));
    }
}
