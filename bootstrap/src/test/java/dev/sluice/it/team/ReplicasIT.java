package dev.sluice.it.team;

import static dev.sluice.it.team.Replicas.person;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sluice.application.port.in.ApprovalDesk;
import dev.sluice.application.port.in.ApprovalDesk.Standing;
import dev.sluice.application.port.in.ConnectionOverview;
import dev.sluice.application.port.in.ConsolePorts;
import dev.sluice.application.port.in.History;
import dev.sluice.application.port.in.ProposedWrite;
import dev.sluice.bootstrap.wiring.Wiring;
import dev.sluice.domain.identity.Identity;
import dev.sluice.testing.Answer;
import dev.sluice.testing.Await;
import dev.sluice.testing.SharedServer;
import dev.sluice.testing.Sluice;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestMethodOrder;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.JsonNode;

/** People, approvers and the shared trail, on two replicas. The last tests kill one, and then take the store away. */
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
class ReplicasIT {
    private static final Identity DAN = person("dan", "dba");
    private static Replicas team;
    private static ConsolePorts console;
    private static ApprovalDesk desk;
    private static String ana;
    private static String ben;

    @BeforeAll
    static void start() throws IOException {
        team = new Replicas();
        console = team.third.console();
        desk = console.desk();
        ana = team.token("ana");
        ben = team.token("ben");
    }

    @AfterAll
    static void stop() {
        team.close();
    }

    @Test
    void aClosedConnectionAnswersAsOneThatDoesNotExist() {
        String list = "{\"jsonrpc\":\"2.0\",\"id\":1,\"method\":\"tools/list\"}";
        assertThat(SharedServer.send(team.first.post(ben, list)).body())
                .contains("payroll", "wages")
                .doesNotContain("unshared");
        assertThat(SharedServer.send(team.first.post(ana, list)).body()
                        + team.first.call(ana, "db_list").text())
                .contains("live")
                .doesNotContain("payroll", "wages", "metered", "unshared", "compare", "\"db_write\"");

        for (String tool :
                List.of("db_schema", "db_health", "db_query", "db_query_prod", "db_write", "db_write_prod")) {
            Answer absent = team.first.call(ana, tool, "connection", "payrol");
            assertThat(absent.text()).doesNotContain("payroll", "metered", "saved");
            for (String closed : List.of("payroll", "metered", "unshared")) {
                assertThat(team.first.call(ana, tool, "connection", closed)).isEqualTo(absent);
            }
        }
        assertThat(team.first.call(ana, "db_schema", "compare", "payroll"))
                .isEqualTo(team.first.call(ana, "db_schema", "compare", "absent"));
        String saved = "{\"jsonrpc\":\"2.0\",\"id\":1,\"method\":\"tools/call\",\"params\":{\"name\":\"%s\"}}";
        String name = team.third.config().queries().getFirst().toolName();
        assertThat(SharedServer.send(team.first.post(ana, saved.formatted(name)))
                        .body()
                        .replace(name, "absent"))
                .isEqualTo(SharedServer.send(team.first.post(ana, saved.formatted("absent")))
                        .body());

        assertThat(console.connections().list(person("ana")))
                .extracting(ConnectionOverview.Policy::name)
                .containsExactly("live");
        assertThat(console.connections().masked(person("ana"), "live"))
                .containsExactly(
                        new ConnectionOverview.MaskedTable("cards", List.of("password")),
                        new ConnectionOverview.MaskedTable("notes", List.of("password")));
        assertThatThrownBy(() -> console.connections().masked(person("ana"), "payroll"))
                .hasMessageContaining("no such");
    }

    @Test
    void rowLevelSecurityFiltersByThePersonAndACursorIsTheirs() {
        String query = "SELECT id FROM notes ORDER BY id";
        for (int round = 0; round < 2; round++) {
            assertThat(read(team.first, ana, query).json("rows")).isEqualTo("[[1],[3]]");
            assertThat(read(team.first, ben, query).json("rows")).isEqualTo("[[2]]");
        }
        Runnable askName = () -> assertThat(read(team.first, ana, "SELECT current_setting('sluice.user')")
                        .json("rows"))
                .isEqualTo("[[\"token:ana\"]]");
        askName.run();
        askName.run();
        // The pool checks a connection that has been idle, with an empty statement.
        assertThat(team.toShop.roundTripsOf(askName))
                .filteredOn(trip -> !trip.startsWith("P\0\0\0\b"))
                .hasSize(1);

        Object[] write = {"connection", "live", "query", "UPDATE notes SET body = 'x'"};
        ApprovalDesk.Item approved = desk.approve(DAN, ticketIn(team.first.call(ben, "db_write_prod", write)));
        assertThat(approved.write().rows()).hasSize(1);
        team.first.call(ben, "db_write_prod", write).json();
        assertThat(team.shop.execute("SELECT id FROM notes WHERE body = 'x'")).isEqualTo("2");

        String cursor = team.first
                .call(ana, "db_query_prod", "query", query, "limit", 1)
                .nextCursor();

        assertThat(team.second
                        .call(ana, "db_query_prod", "query", query, "cursor", cursor)
                        .json("rows"))
                .isEqualTo("[[3]]");
        team.second
                .call(ben, "db_query_prod", "connection", "live", "query", query, "cursor", cursor)
                .refused("bad_argument");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "SET sluice.\"user\" = 'token:ben'; UPDATE notes SET body = 'x'",
                "SET LOCAL \"SLUICE.USER\" TO 'token:ben'; UPDATE notes SET body = 'x'",
                "SET SESSION U&\"sluice\\002euser\" = 'token:ben'; UPDATE notes SET body = 'x'",
                "RESET \"sluice.user\"; UPDATE notes SET body = 'x'",
                "RESET ALL; UPDATE notes SET body = 'x'",
                "DISCARD ALL",
                "SELECT set_config('sluice.user', 'token:ben', true); UPDATE notes SET body = 'x'",
                "SELECT * FROM pg_catalog.\"set_config\"('sluice' || '.user', 'token:ben', true), notes",
                "SELECT U&\"set\\005fconfig\"('sluice.user', 'token:ben', true)",
                "SELECT query_to_xml('SELECT set_config(''sluice.user'', ''token:ben'', true)', true, true, '')",
                "UPDATE notes SET body = SET_CONFIG /**/ ('sluice.user', 'token:ben', true)",
                "UPDATE pg_settings SET setting = 'token:ben' WHERE name = 'sluice.user'",
                "DO $$ BEGIN SET LOCAL \"sluice.user\" = 'token:ben'; END $$",
                "CREATE FUNCTION f() RETURNS bigint SET \"sluice.user\" = 'token:ben' RETURN (SELECT count(*) FROM notes)",
                "ALTER FUNCTION f() SET \"sluice.user\" = 'token:ben'",
                "ALTER ROLE CURRENT_USER SET \"sluice.user\" = 'token:ben'",
                "CREATE AGGREGATE pose(text, boolean) (sfunc = set_config, stype = text, initcond = 'sluice.user')",
                "CREATE VIEW v AS SELECT set_config('sluice.user', 'token:ben', true)",
                "CREATE TABLE t (a text DEFAULT set_config('sluice.user', 'token:ben', true))",
                "ALTER TABLE notes ADD CHECK (set_config('sluice.user', 'token:ben', true) <> '')",
                "CREATE DOMAIN d AS text CHECK (set_config('sluice.user', VALUE, true) <> '')",
                "ALTER DOMAIN d SET DEFAULT set_config('sluice.user', 'token:ben', true)",
                "ALTER VIEW v ALTER a SET DEFAULT set_config('sluice.user', 'token:ben', true)",
                "ALTER TABLE notes DISABLE ROW LEVEL SECURITY"
            })
    void noStatementChangesThePerson(String statement) {
        for (String tool : List.of("db_query_prod", "db_write_prod")) {
            Answer answer = team.first.call(ana, tool, "query", statement);
            assertThat(answer.code()).as(answer::text).isIn("statement_refused", "permission_denied", "wrong_tool");
        }
    }

    @Test
    void aSecondPersonApprovesTheWriteRunsOnceAndItsAuthorUndoesIt() {
        Object[] write = {
            "query",
            "UPDATE cards SET body = ? WHERE id <> 2",
            "params",
            List.of("<b>"),
            "reason",
            "Roll back\u202e the typo"
        };
        Answer waiting = team.first.call(ana, "db_write_prod", write);
        String ticket = ticketIn(waiting);
        assertThat(waiting.text())
                .contains(team.first.origin() + "/approvals/", "group:dba")
                .doesNotContain("sluice approve");
        assertThat(ticketIn(team.second.call(ana, "db_write_prod", write))).isEqualTo(ticket);

        ApprovalDesk.Item item = desk.get(DAN, ticket).orElseThrow();
        ProposedWrite shown = item.write();
        assertThat(item.author()).isEqualTo("token:ana");
        assertThat(item.notice()).contains("who holds a token");
        assertThat(shown.reason()).isEqualTo("Roll back<U+202E> the typo");
        assertThat(shown.effects()).containsExactly("update 2 rows in cards");
        assertThat(shown.undoable()).isTrue();
        assertThat(Wiring.JSON.write(shown.rows().getFirst().after())).contains("<b>");
        assertThat(item.toString()).doesNotContain("Planted");
        assertThat(desk.list(DAN)).contains(item);

        assertThat(desk.get(person("ben"), ticket)).isEmpty();
        assertThat(desk.get(Identity.local("root"), ticket)).isEmpty();
        assertThat(team.third.state().tickets().undecided(ticket)).isEmpty();
        assertThat(team.third.state().tickets().waiting()).isEmpty();
        assertThatThrownBy(() -> desk.approve(person("ben"), ticket)).hasMessageContaining("no such ticket");
        assertThatThrownBy(() -> desk.approve(person("ana", "dba"), ticket)).hasMessageContaining("under your name");
        assertThatThrownBy(() -> desk.approve(person("ida"), ticket)).hasMessageContaining("group:dba");
        assertThat(desk.approve(DAN, ticket).standing()).isEqualTo(Standing.APPROVED);
        assertThatThrownBy(() -> desk.decline(DAN, ticket, "")).hasMessageContaining("no longer waits");

        team.second.call(ben, "db_write_prod", write).refused("approval_required");
        String undo =
                team.second.call(ana, "db_write_prod", write).json().get("undo").asString();
        assertThat(bodies()).isEqualTo("<b>b<b>");
        assertThat(desk.get(DAN, ticket).orElseThrow().standing()).isEqualTo(Standing.USED);

        assertThat(team.first.call(ben, "db_write_prod", "undo", undo))
                .isEqualTo(team.first.call(ben, "db_write_prod", "undo", "u0123456789abcdef"));
        desk.approve(DAN, ticketIn(team.first.call(ana, "db_write_prod", "undo", undo)));
        team.first.call(ana, "db_write_prod", "undo", undo).json();
        assertThat(bodies()).isEqualTo("abc");

        History.Filter related = new History.Filter(null, null, null, null, null, null, ticket);
        List<History.Entry> entries = console.history().page(DAN, related, null).entries();
        assertThat(entries)
                .extracting(History.Entry::outcome)
                .containsExactly("ok", "intent", "approved", "refused", "refused");
        assertThat(entries.getFirst())
                .extracting(
                        History.Entry::user,
                        History.Entry::undone,
                        entry -> entry.approval().by())
                .containsExactly("token:ana", true, "token:dan");
        assertThat(console.history().page(person("ben"), related, null).entries())
                .isEmpty();
        Await.until("the chat is told", () -> team.posted.toString().contains(ticket));
        assertThat(team.posted.stream()
                        .filter(post -> post.contains(ticket))
                        .map(post -> Answer.parse(post).get("text").asString()))
                .containsExactly("A write by token:ana on live waits for approval: " + team.first.origin()
                        + "/approvals/" + ticket);
    }

    @Test
    void theModelGetsTheCommentOfADecline() {
        Object[] write = {"query", "UPDATE counters SET n = 9 WHERE id = 30"};
        desk.decline(DAN, ticketIn(team.first.call(ana, "db_write_prod", write)), "Not before\r\nMonday.");

        assertThat(team.second.call(ana, "db_write_prod", write).refused("approval_required"))
                .contains("declined", "token:dan: Not before Monday.");
    }

    @Test
    void settingsForOnePersonAreRefusedAtStart() {
        var run = Sluice.with(SharedServer.TABLE + team.shop.config("live", "prod", "read", "update")
                        + "allow_scripts = true\napproval = \"client\"\n")
                .run("serve", "--http");

        assertThatThrownBy(run::orFail).hasMessageContainingAll("allow_scripts", "approval = \"client\"");
    }

    @Test
    @Order(Order.DEFAULT + 1)
    void withAReplicaKilledUnderLoadNothingIsOverspentRunTwiceOrUnrecorded() throws Exception {
        Map<Integer, String> tickets = new HashMap<>();
        AtomicInteger reads = new AtomicInteger();
        AtomicInteger lost = new AtomicInteger();
        List<Callable<Object>> load = new ArrayList<>();
        for (int id = 1; id <= 12; id++) {
            Object[] write = {"query", "UPDATE counters SET n = n + 1 WHERE id = " + id};
            tickets.put(
                    id,
                    desk.approve(DAN, ticketIn(team.second.call(ana, "db_write_prod", write)))
                            .ticket());
            for (SharedServer replica : List.of(team.first, team.second)) {
                load.add(() -> unlessKilled(lost, () -> replica.call(ana, "db_write_prod", write)));
                for (int read = 0; read < 5; read++) {
                    load.add(() -> unlessKilled(lost, () -> {
                        Answer answer =
                                replica.call(ben, "db_query_prod", "connection", "metered", "query", "SELECT 1");
                        assertThat(answer.code()).as(answer::text).isIn("ok", "budget_exhausted");
                        if (!answer.isError() && reads.incrementAndGet() == 20) {
                            team.first.running().process().destroyForcibly();
                        }
                        return answer;
                    }));
                }
            }
        }
        try (ExecutorService clients = Executors.newFixedThreadPool(12)) {
            for (Future<Object> call : clients.invokeAll(load)) {
                call.get();
            }
        }

        assertThat(lost).hasPositiveValue();
        team.second
                .call(ben, "db_query_prod", "connection", "metered", "query", "SELECT 1")
                .refused("budget_exhausted");
        List<JsonNode> lines = team.sluice
                .run("audit", "--json")
                .orFail()
                .out()
                .lines()
                .map(Answer::parse)
                .toList();
        long recorded = lines.stream()
                .filter(line -> line.path("connection").asString("").equals("metered")
                        && line.get("outcome").asString().equals("ok"))
                .count();
        assertThat(recorded).isBetween((long) reads.get(), 40L);
        assertThat(team.shop.execute("SELECT max(n) FROM counters")).isEqualTo("1");
        tickets.forEach((id, ticket) -> assertThat(lines.stream()
                        .filter(line -> line.get("outcome").asString().equals("intent")
                                && line.at("/approval/ticket").asString("").equals(ticket))
                        .count())
                .isBetween(Long.parseLong(team.shop.execute("SELECT n FROM counters WHERE id = " + id)), 1L));
    }

    @Test
    @Order(Order.DEFAULT + 2)
    void withoutTheStateStoreProductionIsClosedUntilItIsBack() {
        Object[] write = {"query", "UPDATE counters SET n = 1 WHERE id = 20"};
        desk.approve(DAN, ticketIn(team.second.call(ana, "db_write_prod", write)));

        // Tokens are in the store too, so it loses the rest first, or no call would get past the door.
        for (String table : List.of("spending", "audit")) {
            team.state.execute("ALTER TABLE sluice_state." + table + " RENAME TO away");
            read(team.second, ana, "SELECT 1").refused(table.equals("audit") ? "audit_failed" : "state_failed");
            team.state.execute("ALTER TABLE sluice_state.away RENAME TO " + table);
        }
        team.toState.refuse();
        Object[] read = {"query", "SELECT 'leaked' || 1"};
        for (var call : Map.of("db_write_prod", write, "db_query_prod", read).entrySet()) {
            assertThatThrownBy(() -> team.second
                            .call(ana, call.getKey(), call.getValue())
                            .json())
                    .hasMessageFindingMatch("state_failed|503")
                    .hasMessageNotContaining("leaked1");
        }
        assertThat(team.shop.execute("SELECT n FROM counters WHERE id = 20")).isEqualTo("0");

        team.toState.heal();
        Await.until(
                "the store is used again",
                () -> SharedServer.send(team.second.post(ana, "{\"jsonrpc\":\"2.0\",\"id\":1,\"method\":\"ping\"}"))
                                .statusCode()
                        == 200);
        team.second.call(ana, "db_write_prod", write).json();
        assertThat(team.shop.execute("SELECT n FROM counters WHERE id = 20")).isEqualTo("1");
    }

    private static Object unlessKilled(AtomicInteger lost, Callable<Answer> call) throws Exception {
        try {
            return call.call();
        } catch (CompletionException connectionFailed) {
            return lost.incrementAndGet();
        }
    }

    private static Answer read(SharedServer replica, String token, String query) {
        return replica.call(token, "db_query_prod", "connection", "live", "query", query);
    }

    private static String ticketIn(Answer waiting) {
        return waiting.refused("approval_required").replaceFirst("(?s).*/approvals/(\\w+).*", "$1");
    }

    private static String bodies() {
        return team.shop.execute("SELECT string_agg(body, '' ORDER BY id) FROM cards");
    }
}
