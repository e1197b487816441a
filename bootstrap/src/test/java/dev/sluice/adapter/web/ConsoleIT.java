package dev.sluice.adapter.web;

import static dev.sluice.adapter.web.PlainBrowser.find;
import static dev.sluice.adapter.web.PlainBrowser.location;
import static org.assertj.core.api.Assertions.assertThat;

import com.nimbusds.jwt.JWTClaimsSet;
import dev.sluice.adapter.web.signin.BrowserSessions;
import dev.sluice.adapter.web.signin.ProcessSignIns;
import dev.sluice.testing.Answer;
import dev.sluice.testing.Backend;
import dev.sluice.testing.Database;
import dev.sluice.testing.SharedServer;
import dev.sluice.testing.Sluice;
import dev.sluice.testing.TinyProvider;
import java.net.URI;
import java.net.http.HttpResponse;
import java.time.InstantSource;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The console of two replicas, over plain HTTP. {@code scripts/try-console} takes it through a real browser. */
class ConsoleIT {
    /** Only ever a header's value: requests go straight to the replicas. */
    private static final String ORIGIN = "https://sluice.example";

    private static final String MARKUP = "<img src=x onerror=alert(1)>";
    private static final String ESCAPED = "&lt;img src&#x3D;x onerror&#x3D;alert(1)&gt;";

    /** Every route, with the status that it gives to nobody and to someone who has nothing to do with the shop. */
    private static final Map<String, List<Integer>> STATUSES = Map.ofEntries(
            Map.entry("GET /approvals", List.of(303, 200)),
            Map.entry("GET /approvals/*", List.of(303, 404)),
            Map.entry("POST /approvals/*/approve", List.of(403, 400)),
            Map.entry("POST /approvals/*/decline", List.of(403, 400)),
            Map.entry("GET /history", List.of(303, 200)),
            Map.entry("GET /connections", List.of(303, 200)),
            Map.entry("GET /connections/*", List.of(303, 404)),
            Map.entry("POST /sign-out", List.of(403, 303)),
            Map.entry("GET /", List.of(303, 303)),
            Map.entry("GET /sign-in", List.of(200, 200)),
            Map.entry("POST /sign-in", List.of(403, 403)),
            Map.entry("GET /sign-in/link", List.of(403, 403)),
            Map.entry("GET /sign-in/provider", List.of(303, 303)),
            Map.entry("GET /sign-in/callback", List.of(403, 403)),
            Map.entry("GET /assets/base.css", List.of(200, 200)),
            Map.entry("GET /assets/pages.css", List.of(200, 200)),
            Map.entry("GET /assets/console.js", List.of(200, 200)),
            Map.entry("GET /assets/icon.svg", List.of(200, 200)));

    private static final TinyProvider PROVIDER = new TinyProvider();
    private static final Database SHOP = Backend.SQLITE.newDatabase();
    private static final Database STATE = Backend.POSTGRESQL.newDatabase();
    private static List<SharedServer> replicas;
    private static String agentToken;
    private static String waiting;

    @BeforeAll
    static void start() {
        SHOP.execute(
                "CREATE TABLE parcels (id INTEGER PRIMARY KEY, label TEXT, api_key TEXT, sent INTEGER)",
                "INSERT INTO parcels VALUES (1, 'a', 'k', 0), (2, '" + MARKUP + "', 'hunter2', 0), (3, 'c', 'k', 0)");
        String state = "[state]\nurl = \"%s?sslmode=disable\"\npassword = \"${%s}\"\n"
                .formatted(STATE.url(), Sluice.PASSWORD_VARIABLE);
        Sluice sluice = Sluice.with(state + SharedServer.TABLE + "public_url = \"" + ORIGIN + "\"\n"
                + PROVIDER.table() + TinyProvider.CONSOLE_CLIENT
                + SHOP.config("the_shop", "prod", "read", "update")
                + "who = [\"group:staff\"]\napprovers = [\"group:dba\", \"token:group:dba\"]\n");
        replicas = List.of(new SharedServer(sluice), new SharedServer(sluice));
        agentToken = replicas.getFirst().token("robot", "--groups", "dba");
        waiting = ticketIn(write("author", "query", "UPDATE parcels SET sent = 9 WHERE id = 1"));
    }

    @AfterAll
    static void stop() {
        replicas.forEach(SharedServer::close);
        PROVIDER.close();
    }

    static List<String> routes() {
        InstantSource clock = InstantSource.system();
        BrowserSessions sessions = new BrowserSessions(URI.create(ORIGIN), new ProcessSignIns(), null, clock);
        return new ConsoleHandler(_ -> {}, sessions, null, 1, clock, _ -> {}).routes();
    }

    @ParameterizedTest
    @MethodSource("routes")
    void noRouteServesNobodyAnAgentAStrangerOrAnotherSite(String route) {
        int toNobody = STATUSES.get(route).getFirst();
        String method = route.substring(0, route.indexOf(' '));
        String path =
                route.substring(method.length() + 1).replace("*", route.contains("connections") ? "the_shop" : waiting);
        PlainBrowser dba = signedIn("dba", "dba", "staff");
        Map<String, String> form = Map.of("csrf", dba.csrf());
        Map<String, String> own = Map.of("Origin", ORIGIN);

        assertKeptOut(browser().send(method, path, form, own), toNobody);
        for (String token : List.of(agentToken, PROVIDER.token("dba", "dba", "staff"))) {
            PlainBrowser agent = browser();
            agent.cookies.put("__Host-sluice-session", token);
            Map<String, String> fields = Map.of("token", token, "csrf", BrowserSessions.csrfOf(token));
            Map<String, String> headers = Map.of("Origin", ORIGIN, "Authorization", "Bearer " + token);
            assertKeptOut(agent.send(method, path + "?code=" + token, fields, headers), toNobody);
            assertThat(agent.get("/approvals").statusCode()).isEqualTo(303);
        }
        PlainBrowser stranger = signedIn("stranger");
        assertKeptOut(
                stranger.send(method, path, Map.of("csrf", stranger.csrf()), own),
                STATUSES.get(route).getLast());
        for (String foreign : List.of("https://other.example", "null")) {
            assertKeptOut(dba.send(method, path, form, Map.of("Origin", foreign)), 403);
        }
        if (method.equals("POST")) {
            assertKeptOut(dba.send(method, path, form, Map.of()), 403);
            assertKeptOut(dba.post(path, Map.of()), 403);
            assertKeptOut(dba.post(path, Map.of("csrf", signedIn("dba", "dba").csrf())), 403);
        }
        assertThat(dba.get("/approvals/" + waiting).body()).contains("Approve, to run once");
    }

    @Test
    void aSecondPersonApprovesAndTheWriteRunsOnceAndIsUndone() {
        Object[] call = {"query", "UPDATE parcels SET sent = sent + 1 WHERE id = 3"};
        String ticket = "/approvals/" + ticketIn(write("author", call));
        PlainBrowser author = signedIn("author", "staff", "dba");
        assertThat(author.get(ticket).body()).doesNotContain("Approve, to run once");
        assertThat(author.post(ticket + "/approve", Map.of("csrf", author.csrf()))
                        .statusCode())
                .isEqualTo(403);

        PlainBrowser dba = signedIn("dba", "dba");
        assertThat(dba.get("/approvals").body()).contains(ticket);
        assertThat(dba.get(ticket).body()).contains("<del>0</del>", "<ins>1</ins>", "It can be undone for 7 days.");
        assertThat(location(dba.post(ticket + "/approve", Map.of("csrf", dba.csrf()))))
                .isEqualTo(ticket);
        String undo = write("author", call).json().required("undo").asString();
        write("author", call).refused("approval_required");
        assertThat(SHOP.execute("SELECT sent FROM parcels WHERE id = 3").strip())
                .isEqualTo("1");

        dba.post("/approvals/" + ticketIn(write("author", "undo", undo)) + "/approve", Map.of("csrf", dba.csrf()));
        write("author", "undo", undo).json();
        assertThat(SHOP.execute("SELECT sent FROM parcels WHERE id = 3").strip())
                .isEqualTo("0");
        Sluice operator = replicas.getFirst().sluice();
        assertThat(operator.run("audit", "--tool", "console", "--outcome", "approved", "--json")
                        .orFail()
                        .out()
                        .lines())
                .hasSize(2)
                .allMatch(line -> line.contains("\"by\":\"dba\""));
        assertThat(author.get("/history").body()).contains(ticket + "\">Approval<", undo + "\">Undone<");
        assertThat(author.get("/history?outcome=approved").body())
                .contains("<b>dba</b>", "Decided on a request of author")
                .doesNotContain("<b>author</b>");
        assertThat(author.get("/history?related=" + undo).body()).contains("sent &#x3D; sent + ?", "Undo " + undo);
    }

    @Test
    void statementsNamesAndValuesThatHoldMarkupStayTextAndSecretsStayMasked() {
        String query = "UPDATE parcels AS \"" + MARKUP + "\" SET label = ? WHERE id = 2";
        Object[] call = {"query", query, "params", List.of(MARKUP + 2), "reason", MARKUP};
        String ticket = "/approvals/" + ticketIn(write(MARKUP, call));
        PlainBrowser dba = signedIn("dba " + MARKUP, "dba");
        assertThat(dba.get(ticket).body()).contains("<del>&quot;" + ESCAPED).doesNotContain("hunter2");
        dba.post(ticket + "/decline", Map.of("csrf", dba.csrf(), "comment", "Não " + MARKUP));
        for (String path : List.of(ticket, "/approvals", "/history")) {
            assertThat(dba.get(path).body()).contains(ESCAPED).doesNotContain("<img src=x");
        }
        assertThat(write(MARKUP, call).refused("approval_required")).contains("Não " + MARKUP);
    }

    @Test
    void aConnectionShowsItsPolicyBudgetMasksAndHealth() {
        PlainBrowser reader = signedIn("reader", "staff");
        assertThat(reader.get("/connections").body()).contains("the_shop", "by a second person");
        assertThat(reader.get("/connections/the_shop").body()).contains("200 of 200", "<code>api_key</code>", "Passed");
    }

    @Test
    void aConsoleTokenSignsInUntilItIsRemoved() {
        String token = replicas.getFirst().token("keeper", "--groups", "dba", "--console");
        PlainBrowser keeper = browser();
        HttpResponse<String> entered = keeper.post("/sign-in", Map.of("token", " " + token + "\n", "next", "/history"));
        assertThat(location(entered)).isEqualTo("/history");
        assertThat(entered.headers().firstValue("Set-Cookie").orElseThrow())
                .startsWith("__Host-")
                .contains("Secure", "HttpOnly", "SameSite=Lax");
        HttpResponse<String> page = keeper.get("/approvals/" + waiting);
        assertThat(page.body()).contains("token:keeper", "Approve, to run once");
        assertThat(page.headers().firstValue("Content-Security-Policy").orElseThrow())
                .contains("default-src 'none'", "frame-ancestors 'none'")
                .doesNotContain("unsafe");

        replicas.getFirst().sluice().run("token", "remove", "keeper").orFail();
        replicas.forEach(_ -> assertThat(keeper.get("/approvals").statusCode()).isEqualTo(303));
    }

    @Test
    void aSessionFollowsTheProvidersGroupsAndEndsWithItsLogin() {
        PlainBrowser leaver = signedIn("leaver", "dba");
        String fiveMinutes = "UPDATE sluice_state.sign_ins SET expires = 0 WHERE name = 'leaver' AND token IS NULL";
        assertThat(leaver.get("/approvals/" + waiting).statusCode()).isEqualTo(200);

        PROVIDER.allowRefresh("leaver", "staff");
        STATE.execute(fiveMinutes);
        assertKeptOut(leaver.get("/approvals/" + waiting), 404);
        assertThat(leaver.get("/connections").body()).contains("the_shop");

        STATE.execute(fiveMinutes);
        assertKeptOut(leaver.get("/connections"), 303);
    }

    @Test
    void signingOutEndsACopyOfTheCookieToo() {
        PlainBrowser dba = signedIn("dba", "dba");
        PlainBrowser copy = browser();
        copy.cookies.putAll(dba.cookies);
        assertThat(copy.get("/approvals").statusCode()).isEqualTo(200);
        dba.post("/sign-out", Map.of("csrf", dba.csrf()));
        assertThat(copy.get("/approvals").statusCode()).isEqualTo(303);
    }

    @Test
    void aLoginHoldsOnlyForItsOwnBrowserNonceAndClient() {
        Stream<UnaryOperator<JWTClaimsSet.Builder>> spoilers = Stream.of(
                claims -> claims.claim("nonce", "another"),
                claims -> claims.claim("nonce", null),
                claims -> claims.audience(TinyProvider.AUDIENCE));
        spoilers.forEach(spoil -> {
            PlainBrowser browser = browser();
            assertKeptOut(browser.get(logIn(browser, "", "dba", spoil)), 403);
            assertThat(browser.cookies).isEmpty();
        });

        String theirs = logIn(browser(), "", "dba", claims -> claims);
        PlainBrowser other = browser();
        String own = logIn(other, "", "stranger", claims -> claims);
        assertThat(other.get(theirs).body()).contains("not begun in this browser");
        assertThat(other.get(own.replace(find("code=([^&]+)", own), find("code=([^&]+)", theirs)))
                        .body())
                .contains("invalid_grant");
        assertThat(other.cookies).isEmpty();
    }

    @Test
    void aLinkLeadsThroughTheLoginToItsPage() {
        PlainBrowser browser = browser();
        String next =
                find("^" + ORIGIN + "/sign-in\\?next=(.*)", location(browser.get("/history?period=week&user=a%20b")));
        assertThat(location(browser.get(logIn(browser, next, "dba", claims -> claims))))
                .isEqualTo("/history?period=week&user=a%20b");
    }

    @ParameterizedTest
    @ValueSource(strings = {"//other.example", "https://other.example", "/%5Cother.example", "/history%0D%0AX:y"})
    void aLoginLeadsNowhereElse(String next) {
        PlainBrowser browser = browser();
        assertThat(location(browser.get(logIn(browser, next, "dba", claims -> claims))))
                .isEqualTo("/approvals");
    }

    @Test
    void badInputIsNamedAndDecidesNothing() {
        PlainBrowser dba = signedIn("dba", "dba");
        for (String query : List.of("period=ever", "older=nowhere", "user=%FF")) {
            assertThat(dba.get("/history?" + query).statusCode()).as(query).isEqualTo(400);
        }
        for (int length : List.of(1_001, 20_000)) {
            Map<String, String> form = Map.of("csrf", dba.csrf(), "comment", "x".repeat(length));
            assertThat(dba.post("/approvals/" + waiting + "/decline", form).statusCode())
                    .isEqualTo(400);
        }
        assertThat(dba.get("/approvals/" + waiting).body()).contains("Approve, to run once");
    }

    private static void assertKeptOut(HttpResponse<String> response, int status) {
        assertThat(response.statusCode()).as(response::body).isEqualTo(status);
        assertThat(response.body()).doesNotContain("parcels", "the_shop");
    }

    private static PlainBrowser browser() {
        return new PlainBrowser(
                ORIGIN, replicas.stream().map(SharedServer::address).toList());
    }

    private static PlainBrowser signedIn(String name, String... groups) {
        PlainBrowser browser = browser();
        String callback = logIn(browser, "", name, claims -> claims.claim("groups", List.of(groups)));
        assertThat(location(browser.get(callback))).isEqualTo("/approvals");
        return browser;
    }

    private static String logIn(
            PlainBrowser browser, String next, String name, UnaryOperator<JWTClaimsSet.Builder> claims) {
        return PROVIDER.logIn(location(browser.get("/sign-in/provider?next=" + next)), name, claims);
    }

    private static Answer write(String author, Object... namesAndValues) {
        return replicas.getLast().call(PROVIDER.token(author, "staff"), "db_write_prod", namesAndValues);
    }

    private static String ticketIn(Answer answer) {
        return find(ORIGIN + "/approvals/(\\w+)", answer.refused("approval_required"));
    }
}
