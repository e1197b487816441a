package dev.sluice.browser;

import static dev.sluice.browser.Chromium.ENTER;
import static dev.sluice.browser.Chromium.TAB;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.testing.Answer;
import dev.sluice.testing.Await;
import dev.sluice.testing.Backend;
import dev.sluice.testing.Database;
import dev.sluice.testing.Scratch;
import dev.sluice.testing.SharedServer;
import dev.sluice.testing.Sluice;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneId;
import java.util.List;
import java.util.Random;
import java.util.regex.Pattern;

/** One person's agent asks, a second person approves in a real browser, the write runs once, and it is undone. */
public record ConsoleTrial(Database shop, Keycloak keycloak, SharedServer server, Chromium browser, String agent) {
    private static final Path PHOTOGRAPHS = Path.of("target/console").toAbsolutePath();
    private static final String MARKUP = "<img src=x onerror=alert(1)><b id=planted>";
    private static final String REFUND =
            "UPDATE orders\nSET status = ?, refunded_cents = refunded_cents + total_cents\nWHERE customer_id = ?";

    public static void main(String[] arguments) throws IOException, SQLException {
        int port = Scratch.port();
        Keycloak keycloak = new Keycloak(Path.of(arguments[0]), "http://127.0.0.1:" + port);
        Database shop = Backend.POSTGRESQL.newDatabase();
        shop.execute(
                "CREATE TABLE customers (id int PRIMARY KEY, name text, password_hash text)",
                "CREATE TABLE orders (id int PRIMARY KEY, customer_id int REFERENCES customers ON DELETE CASCADE,"
                        + " status text, total_cents int, refunded_cents int)",
                "CREATE INDEX orders_by_id ON orders (id)",
                "INSERT INTO customers VALUES (7, 'Customer 7', 'x'), (8, '" + MARKUP + "', 'y')",
                "INSERT INTO orders VALUES (4101, 7, 'lost', 4900, 0), (4102, 8, 'shipped', 900, 0)");
        Sluice sluice = Sluice.with("""
                [server]
                listen = "127.0.0.1:%d"
                auditors = ["group:dba"]
                [server.oidc]
                issuer = "%s"
                audience = "sluice"
                client_id = "sluice-console"
                client_secret = "trial"
                %s
                description = "Orders and customers"
                who = ["group:support", "group:dba"]
                approvers = ["group:dba"]
                %s
                who = ["group:dba"]
                """.formatted(
                        port,
                        keycloak.issuer(),
                        shop.config("shop", "prod", "read", "update", "delete", "ddl"),
                        Backend.SQLITE.newDatabase().config("scratch", "dev", "read", "insert")));
        try (SharedServer server = new SharedServer(sluice);
                Chromium browser = new Chromium(PHOTOGRAPHS)) {
            ConsoleTrial trial = new ConsoleTrial(shop, keycloak, server, browser, keycloak.accessToken("author"));
            trial.emptyPages();
            trial.addEarlierCalls();
            trial.approveAndUndo();
            trial.declineWhatHoldsMarkup();
            trial.renewSession();
            trial.fullPages();
            assertThat(browser.complaints()).isEmpty();
        }
        System.out.println("Passed. The screenshots are in " + PHOTOGRAPHS + ".");
        System.exit(0);
    }

    private void emptyPages() throws IOException {
        browser.open(server.origin());
        browser.photograph("sign-in");
        signIn("newcomer", server.origin(), "All clear");
        browser.photograph("approvals-empty");
        visit("History", "No calls", "history-empty");
        visit("Connections", "No connection is open", "connections-empty");
    }

    private void approveAndUndo() throws IOException {
        signIn("dba", server.origin(), "All clear");
        Object[] refund = {
            "query",
            REFUND,
            "params",
            List.of("refunded", 7),
            "reason",
            "The carrier has confirmed that the parcel of customer 7 is lost, so the order is refunded in full."
        };
        String link = linkIn(write(refund));
        browser.awaitText("1 request waits");
        step("The request appeared by itself.");

        signIn("author", link, "Decision");
        assertThat(browser.text()).doesNotContain("Approve, to run once");
        browser.photograph("ticket-own");
        signIn("dba", link, "Approve, to run once");
        browser.photograph("ticket");
        assertThat(refunded()).isEqualTo("0");
        approve();
        String undo = write(refund).json().required("undo").asString();
        write(refund).refused("approval_required");
        assertThat(refunded()).isEqualTo("4900");
        step("Its author could not approve it, the dba did, and it ran once: a further call had to ask again.");

        browser.open(linkIn(write("undo", undo, "reason", "The parcel has turned up.")));
        browser.photograph("ticket-undo");
        approve();
        write("undo", undo).json();
        assertThat(refunded()).isEqualTo("0");
        step("Its undo was approved, and put the row back.");
    }

    private void declineWhatHoldsMarkup() throws IOException {
        Object[] removal = {"query", "DELETE FROM customers WHERE name = '" + MARKUP + "'", "reason", MARKUP};
        browser.open(linkIn(write(removal)));
        assertThat(browser.text()).contains(MARKUP);
        assertThat(browser.evaluate("document.querySelector('#planted') === null")
                        .asBoolean())
                .isTrue();
        browser.photograph("ticket-delete");
        browser.tabTo("tell the model why").type("Keep the orders." + TAB + ENTER);
        browser.awaitText("Declined by dba");
        browser.photograph("ticket-declined");
        assertThat(write(removal).refused("approval_required")).contains("Keep the orders.");
        step("Markup stayed text, and the model got the comment on a decline.");
    }

    /** Ends the provider's word in the store, as five minutes would. */
    private void renewSession() throws SQLException {
        Path store = server.sluice().home().resolve(".local/state/sluice/store/state.db");
        try (Connection link = DriverManager.getConnection("jdbc:sqlite:" + store);
                Statement statement = link.createStatement()) {
            for (int time = 0; time < 2; time++) {
                assertThat(statement.executeUpdate("UPDATE sign_ins SET expires = 0 WHERE token IS NULL"))
                        .isPositive();
                browser.open(server.origin());
                browser.awaitText("Earlier");
            }
        }
        step("The session was renewed with Keycloak's refresh token, twice.");
    }

    private void fullPages() throws IOException {
        write("query", "UPDATE orders SET status = 'held' WHERE id = 4102");
        write("query", "ALTER TABLE orders DROP COLUMN total_cents", "reason", "Totals now come from the invoices.");
        for (String query : List.of(
                "SELECT status, count(*) FROM orders GROUP BY status",
                "SELECT id FROM customers WHERE password_hash LIKE 'a%'",
                "SELECT mail FROM customers")) {
            server.call(agent, "db_query_prod", "query", query);
        }
        visit("Approvals", "Earlier", "approvals");
        visit("History", "Undone", "history");
        visit("Undone", "The calls that belong to", "history-related");
        browser.tabTo("Show all calls").type(ENTER);
        browser.awaitText("Older calls");
        browser.tabTo("Older calls").type(ENTER);
        Await.until(
                "the next page",
                () -> browser.evaluate("location.search").asString().contains("older="));
        browser.tabTo("Outcome").type("error");
        browser.tabTo("Filter").type(ENTER);
        browser.awaitText("SELECT mail");
        assertThat(browser.text()).doesNotContain("masked_column");
        browser.tabTo("SELECT mail").type(ENTER);
        browser.photograph("history-filtered");
        visit("Connections", "Orders and customers", "connections");
        visit("of shop", "duplicate_index", "connection");
        browser.open(server.origin() + "/approvals/none");
        browser.photograph("not-found");
        browser.tabTo("Sign out").type(ENTER);
        browser.awaitText("Console token");
    }

    /** A day of reads in the trail, so that the chart and the pager have something to show. */
    private void addEarlierCalls() throws IOException {
        Random random = new Random(1);
        Files.createDirectories(server.sluice().auditFolder());
        for (int minutes = 23 * 60; minutes > 60; minutes -= 1 + random.nextInt(minutes % 720 < 300 ? 3 : 12)) {
            Instant time = Instant.now().minus(Duration.ofMinutes(minutes));
            String line = """
                    {"v":1,"id":"%016x","ts":"%s","user":"support","tool":"db_query_prod","connection":"shop","env":"prod",\
                    "statement":"SELECT status FROM orders WHERE id = ?","rows":1,%s,"duration_ms":2}
                    """.formatted(
                            random.nextLong(),
                            time,
                            random.nextInt(9) == 0
                                    ? "\"outcome\":\"refused\",\"code\":\"budget_exhausted\""
                                    : "\"outcome\":\"ok\"");
            Path day = server.sluice()
                    .auditFolder()
                    .resolve(LocalDate.ofInstant(time, ZoneId.of("Pacific/Auckland")) + ".jsonl");
            Files.writeString(day, line, StandardOpenOption.CREATE, StandardOpenOption.APPEND);
        }
    }

    private void signIn(String user, String address, String expected) {
        browser.forgetCookies();
        browser.open(address);
        browser.tabTo("single sign-on").type(ENTER);
        browser.awaitText("Sign in to your account");
        browser.tabTo("Username").type(user + TAB + Keycloak.PASSWORD + ENTER);
        browser.awaitText(expected);
    }

    private void visit(String link, String expected, String photograph) throws IOException {
        browser.tabTo(link).type(ENTER);
        browser.awaitText(expected);
        browser.photograph(photograph);
    }

    private void approve() {
        browser.tabTo("Approve, to run once").type(ENTER);
        browser.awaitText("Approved by dba");
    }

    private Answer write(Object... namesAndValues) {
        return server.call(agent, "db_write_prod", namesAndValues);
    }

    private String linkIn(Answer answer) {
        return Pattern.compile("http://\\S+/approvals/\\w+")
                .matcher(answer.refused("approval_required"))
                .results()
                .findFirst()
                .orElseThrow()
                .group();
    }

    private String refunded() {
        return shop.execute("SELECT sum(refunded_cents) FROM orders").strip();
    }

    private static void step(String what) {
        System.out.println(what);
    }
}
