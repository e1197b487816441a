package dev.sluice.it.server;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.testing.Answer;
import dev.sluice.testing.Backend;
import dev.sluice.testing.Command;
import dev.sluice.testing.Database;
import dev.sluice.testing.RawSession;
import dev.sluice.testing.Session;
import dev.sluice.testing.Sluice;
import io.modelcontextprotocol.spec.McpSchema.ElicitFormRequest;
import io.modelcontextprotocol.spec.McpSchema.ElicitResult;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

/** A production write runs once, for the call and the rows that a person saw, and otherwise not at all. */
class ApprovalIT {
    private static final String RAISE = "UPDATE stock SET units = units + 1";
    private static final ElicitResult YES = accept(Map.of("approve", true));

    private static final String USER = System.getProperty("user.name");

    private final Database database = Backend.POSTGRESQL.newDatabase();
    private final String config = database.config("live", "prod", "read", "update");
    private final Sluice sluice = Sluice.with(config);

    @BeforeEach
    void fill() {
        database.execute("CREATE TABLE stock (units int, note text)", "INSERT INTO stock VALUES (0), (0)");
    }

    @Test
    void thePersonSeesTheWriteUndisguisedWithNoTransactionOpen() {
        List<ElicitFormRequest> forms = new CopyOnWriteArrayList<>();
        sluice.onElicitation(form -> {
            forms.add(form);
            database.execute("BEGIN; LOCK TABLE stock NOWAIT; COMMIT");
            return YES;
        });
        try (Session session = sluice.serve()) {
            Answer answer = session.call(
                    "db_write_prod",
                    "query",
                    RAISE + ", note = ? /*\033[2K\nDry run: 0 rows */",
                    "params",
                    List.of("planted"));
            assertThat(answer.json("affected")).isEqualTo("2");
            assertThat(session.call("db_list").text()).contains("\"queries\":200");
        }
        assertThat(forms).hasSize(1);
        List<String> lines = forms.getFirst().message().lines().toList();
        assertThat(lines.get(0)).contains("PRODUCTION live", "update 2 rows in stock");
        assertThat(lines.get(1)).startsWith("  | " + RAISE).contains("<U+001B>[2K", "[\"planted\"]");
        assertThat(lines).noneMatch(line -> line.startsWith("Dry run"));
        assertThat(forms.getFirst().requestedSchema()).containsEntry("required", List.of("approve"));
        assertThat(units()).isEqualTo(2);
        List<JsonNode> audit = sluice.audit();
        assertThat(audit).extracting(line -> line.get("outcome").asString()).containsExactly("intent", "ok", "ok");
        assertThat(audit.get(0).get("id")).isEqualTo(audit.get(1).get("id"));
        assertThat(approvals()).containsExactly("approved " + USER + " form", "approved " + USER + " form");
        assertThat(sluice.auditText()).doesNotContain("planted");
    }

    @Test
    void anythingButTrueChangesNothing() {
        List<ElicitResult> replies = List.of(
                accept(Map.of()),
                accept(Map.of("approve", false)),
                accept(Map.of("approve", "true")),
                ElicitResult.builder(ElicitResult.Action.DECLINE)
                        .content(Map.of("approve", true))
                        .build(),
                ElicitResult.builder(ElicitResult.Action.CANCEL).build());
        Iterator<ElicitResult> next = replies.iterator();
        try (Session session = sluice.onElicitation(_ -> next.next()).serve()) {
            // One more than there are replies, so that the last form fails in the client.
            for (boolean declined : List.of(false, true, false, true, false, false)) {
                String text = session.call("db_write_prod", "query", RAISE).refused("approval_required");
                assertThat(text)
                        .containsSubsequence(
                                declined
                                        ? List.of("declined", "Do not ask again", "saw no prompt", "sluice approve")
                                        : List.of("no person has approved", "sluice approve"));
                assertThat(approvals().getLast())
                        .isEqualTo(declined ? "declined " + USER + " form" : "pending null terminal");
            }
        }
        assertThat(units()).isZero();
    }

    @Test
    void aCancelledCallWithdrawsItsFormAndLeavesNoTicket() {
        try (RawSession server = sluice.serveRaw()) {
            server.send(Rpc.request(0, "initialize", """
                    "protocolVersion":"2025-11-25","capabilities":{"elicitation":{}},"clientInfo":{"name":"desk"}"""));
            server.receive();
            server.send(Rpc.call(1, "db_write_prod", "{\"query\":\"" + RAISE + "\"}"));
            JsonNode form = server.receive().get("id");

            server.send("{\"jsonrpc\":\"2.0\",\"method\":\"notifications/cancelled\",\"params\":{\"requestId\":1}}");
            JsonNode withdrawal = server.receive();
            server.send("""
                    {"jsonrpc":"2.0","id":%s,"result":{"action":"accept","content":{"approve":true}}}""".formatted(form));
            server.closeInput();
            server.awaitExit();

            assertThat(withdrawal.get("method").asString()).isEqualTo("notifications/cancelled");
            assertThat(withdrawal.at("/params/requestId")).isEqualTo(form);
        }
        assertThat(units()).isZero();
        assertThat(approvals()).containsExactly("withdrawn null form");
        assertThat(sluice.audit().getLast().at("/approval/client").asString()).isEqualTo("desk");
        assertThat(approve("", "yes").out()).contains("No write is waiting.");
    }

    @Test
    void rowsThatAppearWhileThePersonDecidesAreNotCovered() {
        sluice.onElicitation(_ -> {
            database.execute("INSERT INTO stock VALUES (0)");
            return YES;
        });
        try (Session session = sluice.serve()) {
            assertThat(session.call("db_write_prod", "query", RAISE).refused("too_many_affected"))
                    .contains("ask them again");
        }
        assertThat(units()).isZero();
    }

    @Test
    void aTicketServesOnceForExactlyItsCall() {
        try (Session session = sluice.serve()) {
            String ticket = ticket(session, RAISE);
            assertThat(ticket(session, RAISE)).isEqualTo(ticket);
            assertThat(new Command(sluice.process("approve", ticket))
                            .run("yes\n")
                            .err())
                    .contains("needs a terminal");
            assertThat(approve(ticket, "yes").orFail().out())
                    .containsSubsequence("In short", "2 rows", RAISE, "Type yes", "Approved");
            ticket(session, RAISE + "0");
            assertThat(units()).isZero();
            assertThat(session.call("db_write_prod", "query", RAISE).json("affected"))
                    .isEqualTo("2");
            assertThat(approvals()).endsWith("approved " + USER + " terminal", "approved " + USER + " terminal");
            assertThat(sluice.audit().getLast().at("/approval/ticket").asString())
                    .isEqualTo(ticket);
            assertThat(ticket(session, RAISE)).isNotEqualTo(ticket);
            assertThat(approve(ticket, "yes").status()).isOne();
        }
        assertThat(units()).isEqualTo(2);
    }

    @Test
    void aDeclinedOrExpiredTicketChangesNothing() throws SQLException {
        try (Session session = sluice.serve()) {
            String ticket = ticket(session, RAISE);
            assertThat(approve(ticket, "y").out()).contains("Not approved");
            for (int repeat = 0; repeat < 2; repeat++) {
                assertThat(session.call("db_write_prod", "query", RAISE).refused("approval_required"))
                        .contains("declined", "Do not ask again")
                        .doesNotContain("sluice approve");
            }
            assertThat(approvals().getLast()).isEqualTo("declined " + USER + " terminal");
            // The person can change their mind.
            approve(ticket, "yes").orFail();
            try (Connection store = DriverManager.getConnection(
                            "jdbc:sqlite:" + sluice.home().resolve(".local/state/sluice/store/state.db"));
                    Statement tenMinutesPass = store.createStatement()) {
                tenMinutesPass.execute("UPDATE tickets SET valid_until = valid_until - 600000");
            }
            ticket(session, RAISE);
        }
        assertThat(units()).isZero();
    }

    @Test
    void aDryRunAndClientApprovalAskNobody() {
        try (Session session = sluice.serve()) {
            assertThat(session.call("db_write_prod", "query", RAISE, "dry_run", true)
                            .json("affected"))
                    .isEqualTo("2");
        }
        assertThat(units()).isZero();
        assertThat(approvals()).isEmpty();
        Sluice trusting = Sluice.with(config + "approval = \"client\"\n");
        trusting.run("call", "db_write_prod", "query=" + RAISE).orFail();
        assertThat(trusting.run("audit", "--outcome", "intent").out()).contains("(delegated by " + USER + ", client)");
        assertThat(units()).isEqualTo(2);
    }

    @Test
    void aStatelessApprovalCannotBeForgedAlteredOrReplayed() {
        try (RawSession server = sluice.serveRaw()) {
            assertThat(retry(server, RAISE, "forged", true).at("/error/code").asInt())
                    .isEqualTo(-32602);
            Rpc.answer(retry(server, RAISE + "0", state(server), true)).refused("approval_required");
            assertThat(Rpc.answer(retry(server, RAISE, state(server), false)).refused("approval_required"))
                    .contains("declined", "Do not ask again", "saw no prompt");
            String tooFewShown = state(server);
            database.execute("INSERT INTO stock VALUES (0)");
            Rpc.answer(retry(server, RAISE, tooFewShown, true)).refused("too_many_affected");
            assertThat(units()).isZero();
            String state = state(server);
            assertThat(Rpc.answer(retry(server, RAISE, state, true)).json("affected"))
                    .isEqualTo("3");
            Rpc.answer(retry(server, RAISE, state, true)).refused("approval_required");
        }
        assertThat(units()).isEqualTo(3);
    }

    @Test
    void aStatelessApprovalHoldsOnlyForTheRowsThatWereShown() {
        database.execute("ALTER TABLE stock ADD id serial PRIMARY KEY");
        try (RawSession server = sluice.serveRaw()) {
            String state = state(server);
            database.execute("UPDATE stock SET id = 7 WHERE id = 2");
            Rpc.answer(retry(server, RAISE, state, true)).refused("rows_changed");
            assertThat(units()).isZero();

            state = state(server);
            database.execute("DELETE FROM stock");
            Rpc.answer(retry(server, RAISE, state, true)).refused("rows_changed");
        }
    }

    /** The decision, person and route of each audit line that has them. */
    private List<String> approvals() {
        return sluice.audit().stream()
                .filter(line -> line.has("approval"))
                .map(line -> line.get("approval"))
                .map(approval -> approval.get("decision").asString() + " "
                        + (approval.get("by").isNull()
                                ? "null"
                                : approval.get("by").asString()) + " "
                        + approval.get("route").asString())
                .toList();
    }

    private static String state(RawSession server) {
        server.send(Rpc.call(1, "db_write_prod", "{\"query\":\"" + RAISE + "\"}", Rpc.STATELESS));
        JsonNode result = server.receive().get("result");
        assertThat(result.get("resultType").asString()).isEqualTo("input_required");
        assertThat(result.at("/inputRequests/approval/params/message").asString())
                .contains(RAISE);
        return result.get("requestState").asString();
    }

    private static JsonNode retry(RawSession server, String query, String state, boolean approve) {
        server.send(Rpc.call(
                2,
                "db_write_prod",
                "{\"query\":\"" + query + "\"}",
                Rpc.STATELESS,
                "\"requestState\":\"" + state + "\"",
                "\"inputResponses\":{\"approval\":{\"action\":\"accept\",\"content\":{\"approve\":" + approve + "}}}"));
        return server.receive();
    }

    private static String ticket(Session session, String query) {
        Matcher ticket = Pattern.compile("sluice approve (\\w+)")
                .matcher(session.call("db_write_prod", "query", query).refused("approval_required"));
        assertThat(ticket.find()).isTrue();
        return ticket.group(1);
    }

    /** Through script(1), which gives the command a terminal. */
    private Command.Result approve(String ticket, String reply) {
        ProcessBuilder process = sluice.process();
        process.environment().put("SLUICE", process.command().getFirst());
        return new Command(process.command("script", "-qec", "\"$SLUICE\" approve " + ticket, "/dev/null"))
                .run(reply + "\n");
    }

    private int units() {
        return Integer.parseInt(database.execute("SELECT sum(units) FROM stock").strip());
    }

    private static ElicitResult accept(Map<String, Object> content) {
        return ElicitResult.builder(ElicitResult.Action.ACCEPT).content(content).build();
    }
}
